//! The property and item groups of the targets that come before the compiler, or before a restore.
//! No task is run.

use std::path::PathBuf;

use sharpsight_vfs::path;

use super::batching::{Batch, Batching, names_after, texts_of};
use super::evaluation::Deferred;
use super::expand::Scope;
use super::items::{Item, Items, Pass};
use super::schedule::{Schedule, Visitor};
use super::{Document, Evaluation, escape, split_list};
use crate::model::{Diagnostic, Package};
use crate::xml::Element;

/// Batches nest, so their number has a limit of its own.
const MAX_BATCHES: usize = 200_000;
const INPUT_PROPERTIES: [&str; 4] =
    ["DefineConstants", "LangVersion", "Nullable", "AllowUnsafeBlocks"];
const INPUT_ITEMS: [&str; 3] = ["Compile", "Using", "InternalsVisibleTo"];
/// These are resolved before targets are looked at.
const REFERENCE_ITEMS: [&str; 2] = ["Reference", "ProjectReference"];
/// What a restore's targets collect, after those that hook them have run.
const RESTORE_ITEMS: [&str; 3] = ["PackageReference", "PackageVersion", "FrameworkReference"];
/// The lists that hold the references once they are resolved. The compiler gets the last.
const RESOLVED_ITEMS: [&str; 2] = ["referencepath", "referencepathwithrefassemblies"];

const NEEDS_TASKS: &str = "with the help of tasks, which are not run";
const NEEDS_BUILD: &str = "compiles a file that does not exist before a build";

impl Diagnostic {
    /// Whether it warns of sources or defines that a target adds, which the record of a build has.
    pub fn is_answered_by_a_build(&self) -> bool {
        let changes = |input| self.message.ends_with(&format!("changes {input} {NEEDS_TASKS}"));
        self.code == "target_not_run"
            && (changes("Compile")
                || changes("DefineConstants")
                || self.message.ends_with(NEEDS_BUILD))
    }
}

/// An assembly that the compiler is given, as a target sees it.
pub struct ResolvedReference<'r> {
    pub file: PathBuf,
    pub package: Option<&'r Package>,
    pub aliases: &'r mut Vec<String>,
}

impl ResolvedReference<'_> {
    fn as_item(&self, scope: &Scope) -> Item {
        let mut item = Item::new(scope, path::to_slashes(&self.file));
        if let Some(package) = self.package {
            item.set("NuGetPackageId", escape(&package.name).into_owned());
            item.set("NuGetPackageVersion", escape(&package.version).into_owned());
        }
        item.set("Aliases", self.aliases.join(","));
        item
    }
}

fn is_among(element: &Element, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(&element.name))
}

fn adds_or_removes(element: &Element) -> bool {
    !element.attribute("Include").is_empty() || !element.attribute("Remove").is_empty()
}

/// The first element by which the target changes what the compiler is given.
fn changed_input(target: &Element) -> Option<&Element> {
    let properties =
        target.select(&["PropertyGroup"]).into_iter().flat_map(|group| &group.children);
    let items = target.select(&["ItemGroup"]).into_iter().flat_map(|group| &group.children);
    let is_input = |item: &&Element| {
        let is_friend = is_among(item, &["AssemblyAttribute"])
            && item.attribute("Include").contains("InternalsVisible");
        is_friend
            || adds_or_removes(item)
                && (is_among(item, &INPUT_ITEMS) || is_among(item, &REFERENCE_ITEMS))
    };
    properties
        .filter(|property| is_among(property, &INPUT_PROPERTIES))
        .chain(items.filter(is_input))
        .next()
}

/// Whether the step is a task that does more than report.
fn is_task(step: &Element) -> bool {
    !is_among(step, &["PropertyGroup", "ItemGroup", "Message", "Warning", "Error", "OnError"])
}

fn has_task(target: &Element) -> bool {
    target.children.iter().any(is_task)
}

fn sets_defines(target: &Element) -> bool {
    !target.select(&["PropertyGroup", "DefineConstants"]).is_empty()
}

/// Whether one of the target's tasks writes to the property or the item list of this name.
fn has_output_to(target: &Element, name: &str) -> bool {
    let outputs = target.children.iter().flat_map(|task| task.children_named("Output"));
    let mut names =
        outputs.flat_map(|output| [output.attribute("ItemName"), output.attribute("PropertyName")]);
    names.any(|written| written.eq_ignore_ascii_case(name))
}

/// The input that one of the target's tasks writes to.
fn task_output(target: &Element) -> Option<&str> {
    let outputs = target.children.iter().flat_map(|task| task.children_named("Output"));
    let mut names =
        outputs.flat_map(|output| [output.attribute("ItemName"), output.attribute("PropertyName")]);
    let inputs = || INPUT_PROPERTIES.iter().chain(&INPUT_ITEMS).chain(&REFERENCE_ITEMS);
    names.find(|name| inputs().any(|input| input.eq_ignore_ascii_case(name)))
}

impl<'a> Evaluation<'a> {
    /// The items as the compiler gets them; and the evaluation at that point, if targets have a
    /// part in it.
    pub fn before_compile(&self, wanted: &[&str]) -> (Option<Evaluation<'a>>, Items) {
        let targets = || self.targets.iter().map(Deferred::element);
        if !targets().any(|target| changed_input(target).is_some() || task_output(target).is_some())
        {
            return (None, self.items(wanted));
        }
        let mut run = self.start_run(wanted);
        Schedule::new(self).visit_all(&Schedule::roots(self), &mut run);
        (Some(run.evaluation), run.pass.items)
    }

    /// The items as a restore collects them.
    pub fn for_restore(&self, wanted: &[&str]) -> Items {
        if !self.items_in_targets().any(|item| is_among(item, &RESTORE_ITEMS)) {
            return self.items(wanted);
        }
        let mut run = self.start_run(wanted);
        Schedule::new(self).visit_each(&Schedule::restore_roots(self), &mut run);
        run.pass.items
    }

    /// Whether a target may change what a restore collects in a way that [`Self::for_restore`] does
    /// not follow.
    pub fn hides_references(&self) -> bool {
        self.targets.iter().map(Deferred::element).any(|target| {
            let mut outputs = target.children.iter().flat_map(|task| task.children_named("Output"));
            let changes = |item_type| {
                target.select(&["ItemGroup", item_type]).into_iter().any(adds_or_removes)
            };
            changes("ProjectReference")
                || changes("PackageReference") && has_task(target)
                || outputs.any(|output| {
                    output.attribute("ItemName").eq_ignore_ascii_case("PackageReference")
                })
        })
    }

    /// Whether a target gives aliases to resolved references, which [`Self::apply_aliases`]
    /// follows.
    pub fn sets_aliases(&self) -> bool {
        let sets = |item: &Element| {
            !item.attribute("Aliases").is_empty() || !item.select(&["Aliases"]).is_empty()
        };
        self.items_in_targets().any(|item| is_among(item, &RESOLVED_ITEMS) && sets(item))
    }

    /// Gives the references the aliases that the targets before the compiler set.
    pub fn apply_aliases(&self, references: &mut [ResolvedReference]) {
        let scope = Scope::new(self, &self.project);
        let before: Vec<_> = references.iter().map(|reference| reference.as_item(&scope)).collect();
        let run = self.run_with_references(&before);
        for (reference, old) in references.iter_mut().zip(&before) {
            let mut after =
                RESOLVED_ITEMS.iter().flat_map(|item_type| run.pass.items.of(item_type));
            if let Some(changed) =
                after.rfind(|new| new.identity == old.identity && new.aliases() != old.aliases())
            {
                *reference.aliases = changed.aliases();
            }
        }
    }

    /// Whether a target sets defines that only [`Self::with_references`] can know: a package's
    /// target, or one that may look at the resolved references.
    pub fn defines_by_references(&self) -> bool {
        let own = || self.targets.iter().map(Deferred::element);
        let mut lists = own().flat_map(texts_of).flat_map(|text| names_after(text, "@("));
        self.defining_package_targets().next().is_some()
            || own().any(sets_defines) && lists.any(|name| RESOLVED_ITEMS.contains(&name.as_str()))
    }

    /// The evaluation as the compiler gets it, where the targets have seen these references and
    /// the embedded framework's assemblies of these names. Packages' targets that define symbols
    /// take part, with the others of their files, unless they have a task.
    pub fn with_references(&self, references: &[ResolvedReference], embedded: &[String]) -> Self {
        let scope = Scope::new(self, &self.project);
        let files = references.iter().map(|reference| reference.as_item(&scope));
        let embedded = embedded.iter().map(|name| Item::new(&scope, format!("{name}.dll")));
        let items: Vec<_> = files.chain(embedded).collect();

        let defining: Vec<_> = self.defining_package_targets().map(|it| &it.file.path).collect();
        let takes_part = |target: &&Deferred| {
            defining.contains(&&target.file.path) && !has_task(target.element())
        };
        let mut widened = self.clone();
        widened.targets.splice(..0, self.package_targets.iter().filter(takes_part).cloned());
        widened.run_with_references(&items).evaluation
    }

    /// Whether a real build's defines may differ from the evaluated ones because of a target.
    pub fn targets_may_define(&self) -> bool {
        self.any_target(|target| sets_defines(target) || has_output_to(target, "DefineConstants"))
    }

    /// The symbols that targets add to the defines, whatever their conditions. This is `None` if
    /// one does not spell them out.
    pub fn symbols_in_targets(&self) -> Option<Vec<String>> {
        if self.any_target(|target| has_output_to(target, "DefineConstants")) {
            return None;
        }
        let mut symbols = Vec::new();
        for target in self.targets.iter().chain(&self.package_targets) {
            for property in target.element().select(&["PropertyGroup", "DefineConstants"]) {
                let added = property.text.replace("$(DefineConstants)", ";");
                if added.contains('(') {
                    return None;
                }
                symbols.extend(split_list(&added.replace([',', ' '], ";")).map(str::to_owned));
            }
        }
        Some(symbols)
    }

    pub fn targets_may_add_sources(&self) -> bool {
        self.any_target(|target| {
            let sources = target.select(&["ItemGroup", "Compile"]);
            sources.iter().any(|item| !item.attribute("Include").is_empty())
                || has_output_to(target, "Compile")
        })
    }

    /// An SDK that is not at hand may have any target.
    fn any_target(&self, test: impl Fn(&Element) -> bool) -> bool {
        let mut all = self.targets.iter().chain(&self.package_targets);
        self.sdk.is_incomplete || all.any(|target| test(target.element()))
    }

    fn defining_package_targets(&self) -> impl Iterator<Item = &Deferred> {
        let targets = self.package_targets.iter();
        targets.filter(|target| sets_defines(target.element()) && !has_task(target.element()))
    }

    fn run_with_references(&self, references: &[Item]) -> Run<'a> {
        let mut run = self.start_run(&[]);
        for item_type in RESOLVED_ITEMS {
            run.pass.items.replace(item_type, references.to_vec());
        }
        Schedule::new(self).visit_all(&Schedule::roots(self), &mut run);
        run
    }

    fn items_in_targets(&self) -> impl Iterator<Item = &Element> {
        let groups =
            self.targets.iter().flat_map(|target| target.element().children_named("ItemGroup"));
        groups.flat_map(|group| &group.children)
    }

    /// Evaluates the `wanted` items, and all that a target reads or changes.
    fn start_run(&self, wanted: &[&str]) -> Run<'a> {
        let texts = self.targets.iter().map(Deferred::element).flat_map(texts_of);
        let mentioned =
            texts.flat_map(|text| names_after(text, "@(").chain(names_after(text, "%(")));
        let changed = self.items_in_targets().map(|item| item.name.to_ascii_lowercase());
        let mut types: Vec<_> = mentioned.chain(changed).collect();
        types.sort();
        types.dedup();
        let pass = self.item_pass(
            &types.iter().map(String::as_str).chain(wanted.iter().copied()).collect::<Vec<_>>(),
        );
        Run { evaluation: self.clone(), pass, batches: 0 }
    }
}

struct Run<'a> {
    evaluation: Evaluation<'a>,
    pass: Pass,
    batches: usize,
}

impl Visitor for Run<'_> {
    fn applies(&mut self, target: &Deferred) -> bool {
        self.pass.applies(&self.scope(target), target.element(), None)
    }

    fn expand(&self, target: &Deferred, text: &str) -> String {
        self.pass.expand(&self.scope(target), text, None)
    }

    fn run(&mut self, target: &Deferred) {
        let element = target.element();
        let texts = [
            element.attribute("Inputs"),
            element.attribute("Outputs"),
            element.attribute("Returns"),
        ];
        self.in_batches(&target.file, &texts, None, |run, _, _| run.run_steps(target));
        let changed = if has_task(element) { changed_input(element) } else { None };
        if let Some(input) = task_output(element).or(changed.map(|input| input.name.as_str())) {
            self.warn(target, &format!("changes {input} {NEEDS_TASKS}"));
        }
    }
}

impl Run<'_> {
    /// What cannot be evaluated is worth a warning only in a target that changes an input.
    fn scope<'s>(&'s self, target: &'s Deferred) -> Scope<'s> {
        Scope::new(&self.evaluation, &target.file)
            .quiet_if(changed_input(target.element()).is_none())
    }

    fn warn(&self, target: &Deferred, predicate: &str) {
        let message = format!("the target {} {predicate}", target.element().attribute("Name"));
        self.evaluation.warn_in(&target.file, "target_not_run", &message);
    }

    fn in_batches(
        &mut self,
        file: &Document,
        texts: &[&str],
        own_type: Option<&str>,
        mut action: impl FnMut(&mut Self, &Batching, &Batch),
    ) {
        let mut batching = Batching::new(&Scope::new(&self.evaluation, file), texts, own_type);
        for mut batch in batching.divide(&mut self.pass.items) {
            batching.enter(&mut batch, &mut self.pass.items);
            self.batches += 1;
            if self.batches <= MAX_BATCHES {
                action(self, &batching, &batch);
            } else {
                self.evaluation.warn_in(
                    file,
                    "limit_exceeded",
                    &format!("targets have over {MAX_BATCHES} batches"),
                );
            }
            batching.leave(&mut self.pass.items);
        }
        batching.finish(&mut self.pass.items);
    }

    fn run_steps(&mut self, target: &Deferred) {
        for group in target
            .element()
            .children
            .iter()
            .filter(|step| is_among(step, &["PropertyGroup", "ItemGroup"]))
        {
            if !self.pass.applies(&self.scope(target), group, None) {
                continue;
            }
            for element in &group.children {
                let own_type = is_among(group, &["ItemGroup"]).then_some(element.name.as_str());
                self.in_batches(
                    &target.file,
                    &texts_of(element),
                    own_type,
                    |run, batching, batch| {
                        let instance = batching.instance(&run.scope(target), batch, element);
                        if !run.pass.applies(&run.scope(target), &instance, None) {
                            return;
                        }
                        if own_type.is_some() {
                            run.change_items(target, element, &instance);
                        } else {
                            let value = run.expand(target, &instance.text);
                            run.evaluation.set_in_target(&instance.name, value);
                        }
                    },
                );
            }
        }
    }

    /// `written` tells the operation, because a batch can leave the `Include` of its `instance`
    /// empty.
    fn change_items(&mut self, target: &Deferred, written: &Element, instance: &Element) {
        if is_among(written, &REFERENCE_ITEMS) && adds_or_removes(written) {
            return self.warn(target, &format!("changes {}, which is not followed", written.name));
        }
        let scope = Scope::new(&self.evaluation, &target.file)
            .quiet_if(changed_input(target.element()).is_none());
        let (item_type, is_source) =
            (written.name.to_ascii_lowercase(), is_among(written, &["Compile"]));
        if !written.attribute("Include").is_empty() {
            let mut added = self.pass.include(&scope, instance, &item_type);
            let count = added.len();
            added.retain(|item| {
                !is_source || self.evaluation.context.vfs.find(&item.path()).is_some()
            });
            if added.len() < count && !has_task(target.element()) {
                self.warn(target, NEEDS_BUILD);
            }
            self.pass.items.list_mut(&item_type).extend(added);
        } else if written.attribute("Remove").is_empty() {
            // In a target, `Update` selects nothing: the whole batch changes.
            self.pass.update(&scope, instance, &item_type, |_| true);
        } else if !is_source || !has_task(target.element()) {
            // Sources that a task rewrites stay, since their replacements are never made.
            self.pass.remove(&scope, instance, &item_type);
        }
    }
}
