//! The tags of a `.cshtml` file to which tag helpers apply.

use std::sync::Arc;

use super::directives::Keyword;
use super::parse::{Attribute, Event, Tag};
use super::render::{Meaning, Open, Renderer};
use super::{Class, Flavour};
use crate::map::Writer;
use crate::{
    BoundAttribute, Piece, Spelling, TagHelper, Takes, Target, Types, is_listed, qualifier,
};

const MVC_HELPERS: &str = "Microsoft.AspNetCore.Mvc.TagHelpers";
/// The attributes of MVC's own helpers whose values are not strings: tags, attributes, and whether
/// the value is a path from the model. Assemblies are read without the attributes that say so.
const MVC_ATTRIBUTES: [(&str, &str, bool); 10] = [
    ("input label select textarea", "asp-for", true),
    ("span", "asp-validation-for", true),
    ("partial", "for", true),
    ("partial", "model view-data optional", false),
    ("select", "asp-items", false),
    ("a form button input", "asp-all-route-data", false),
    ("form", "asp-antiforgery", false),
    ("img link script", "asp-append-version asp-suppress-fallback-integrity", false),
    ("cache distributed-cache", "enabled expires-* vary-by-user vary-by-culture", false),
    ("component", "type params param-*", false),
];
/// The tags to which one of MVC's own helpers applies whatever their attributes.
const MVC_TAGS: &str = "cache component distributed-cache environment form option partial";
/// Every view has helpers for these, and for any tag with an attribute that starts with `~/`.
const DEFAULT_TAGS: &str = "body head";
/// Strings by which MVC finds a method when the site runs.
const NAMING_ATTRIBUTES: &str = "asp-action";
const HTML_ELEMENTS: &str = "\
    a abbr address area article aside audio b base bdi bdo blockquote body br button canvas \
    caption cite code col colgroup data datalist dd del details dfn dialog div dl dt em embed \
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html i iframe img \
    input ins kbd label legend li link main map mark menu meta meter nav noscript object ol \
    optgroup option output p path picture pre progress q s samp script section select small source \
    span strong style sub summary sup svg table tbody td template text textarea tfoot th thead \
    time title tr track u ul var video wbr cache component environment partial";

/// The tag helpers that a view's directives add.
#[derive(Default)]
pub(super) struct Helpers<'a> {
    /// Each assembly's, with the positions of those that are added.
    declared: Vec<(Arc<[TagHelper]>, Vec<usize>)>,
    has_mvc: bool,
    /// Whether some come from an assembly whose helpers are not known.
    has_unknown: bool,
    prefix: &'a str,
}

/// A helper whose class gives a tag its name.
pub(super) struct HelperTag {
    namespace: String,
    name: String,
    spelling: Spelling,
    /// How much of the tag's name is a prefix.
    skip: usize,
}

impl<'a> Helpers<'a> {
    pub fn new(class: &Class<'a>, types: Option<&dyn Types>, out: &mut Writer) -> Self {
        let mut helpers = Self::default();
        let (Some(types), Flavour::View) = (types, class.flavour) else { return helpers };
        helpers.prefix = class
            .operand(Keyword::TagHelperPrefix)
            .map_or("", |prefix| prefix.text.trim_matches('"'));
        for directive in class
            .directives
            .iter()
            .filter(|it| matches!(it.keyword, Keyword::AddTagHelper | Keyword::RemoveTagHelper))
        {
            let Some((pattern, assembly)) = directive.operand.split_once(',') else { continue };
            if pattern.start.file == class.index {
                out.doubt(pattern);
            }
            let (pattern, assembly) =
                (pattern.text.trim_matches([' ', '"']), assembly.text.trim_matches([' ', '"']));
            let adds = directive.keyword == Keyword::AddTagHelper;
            match types.tag_helpers(assembly) {
                Some(declared) => helpers.change(declared, pattern, adds),
                None if assembly == MVC_HELPERS => {
                    helpers.has_mvc = adds || helpers.has_mvc && pattern != "*"
                }
                None => helpers.has_unknown |= adds,
            }
        }
        helpers
    }

    fn change(&mut self, declared: Arc<[TagHelper]>, pattern: &str, adds: bool) {
        let known = self.declared.iter().position(|(known, _)| Arc::ptr_eq(known, &declared));
        let known = known.unwrap_or_else(|| {
            self.declared.push((declared, Vec::new()));
            self.declared.len() - 1
        });
        let (declared, added) = &mut self.declared[known];
        let fits = |&at: &usize| {
            is_listed(
                format!("{}.{}", declared[at].namespace, declared[at].name).trim_start_matches('.'),
                pattern,
            )
        };
        added.retain(|at| !fits(at));
        added.extend((0..declared.len()).filter(|at| adds && fits(at)));
    }
}

fn is_met(target: &Target, name: &str, tag: &Tag) -> bool {
    // An attribute is `name`, `prefix-*` or `[name=value]`.
    let is_present = |required: &str| {
        let required = required.trim_matches([' ', '[', ']']).to_ascii_lowercase();
        let (name, value) = required
            .split_once('=')
            .map_or((&*required, None), |(name, value)| (name, Some(value)));
        let has_value = |attribute: &Attribute, value: &str| {
            let (actual, value) =
                (attribute.written.text.to_ascii_lowercase(), value.trim_matches([' ', '\'', '"']));
            match name.chars().last() {
                Some('^') => actual.starts_with(value),
                Some('$') => actual.ends_with(value),
                _ => actual == value,
            }
        };
        name.is_empty()
            || tag.attributes.iter().any(|attribute| {
                is_listed(
                    &attribute.name.text.to_ascii_lowercase(),
                    name.trim_end_matches(['^', '$']),
                ) && value.is_none_or(|value| has_value(attribute, value))
            })
    };
    (target.tag == "*" || target.tag.eq_ignore_ascii_case(name))
        && target.attributes.split(',').all(is_present)
}

fn html_name(attribute: &BoundAttribute) -> String {
    attribute.given_name.clone().unwrap_or_else(|| Spelling::Kebab.of(&attribute.property.name))
}

impl Renderer<'_> {
    pub(super) fn view_tag(&mut self, tag: &Tag) -> Open {
        let mut left: Vec<_> = tag.attributes.iter().collect();
        let mut open = Open::default();
        let name =
            tag.name.text.strip_prefix(self.helpers.prefix).filter(|name| !name.starts_with('!'));
        let name = name.map(str::to_ascii_lowercase).unwrap_or_default();
        // A tag that lacks the prefix, or opts out as `<!form>` does, has no helpers.
        let candidates = if name.is_empty() { Vec::new() } else { self.helpers.declared.clone() };
        let mut has_helper = self.has_compiled_helper(tag, &name);
        for (declared, added) in candidates {
            for helper in added.into_iter().map(|at| &declared[at]) {
                if let Some(target) =
                    helper.targets.iter().find(|target| is_met(target, &name, tag))
                {
                    has_helper = true;
                    let named = self.apply(helper, target, tag, &mut left);
                    open.meaning = named.map_or(open.meaning, Meaning::Helper);
                }
            }
        }
        for attribute in left {
            self.view_attribute(attribute, &name);
        }
        // Razor makes a lambda of what a helper's tag holds, so the locals there end with the tag.
        // Those in a plain `<div>` go on.
        if has_helper && tag.has_content {
            let content = self.out.variable();
            let ty = "global::System.Func<global::System.Threading.Tasks.Task>";
            self.out.write(&format!("{ty} {content} = async () => {{\n"));
            open.closer = "};\n";
        }
        open
    }

    /// Whether a helper from an assembly applies to a tag. `name` is empty if none can.
    fn has_compiled_helper(&self, tag: &Tag, name: &str) -> bool {
        if name.is_empty() {
            return false;
        }
        let is_default = is_listed(name, DEFAULT_TAGS)
            || tag.attributes.iter().any(|attribute| attribute.written.text.starts_with("~/"));
        let is_mvc = is_listed(name, MVC_TAGS)
            || tag.attributes.iter().any(|attribute| attribute.name.text.starts_with("asp-"));
        let is_custom = !is_listed(name, HTML_ELEMENTS);
        is_default || (self.helpers.has_mvc && is_mvc) || (self.helpers.has_unknown && is_custom)
    }

    /// Creates a helper and sets its properties, from the attributes that are `left`.
    fn apply(
        &mut self,
        helper: &TagHelper,
        target: &Target,
        tag: &Tag,
        left: &mut Vec<&Attribute>,
    ) -> Option<HelperTag> {
        let named = target.spelling.map(|spelling| HelperTag {
            namespace: helper.namespace.clone(),
            name: helper.name.clone(),
            spelling,
            skip: self.helpers.prefix.len()
                + if helper.is_view_component { "vc:".len() } else { 0 },
        });
        let variable = self.out.variable();
        self.out.write(&format!("var {variable} = default({}", qualifier(&helper.namespace)));
        match &named {
            Some(named) => {
                self.out.respelled(tag.name.after(named.skip), &named.name, named.spelling)
            }
            None => self.out.at(tag.name.start).implied_name(&helper.name),
        };
        self.out.write(");\n");
        for bound in &helper.attributes {
            let name = html_name(bound);
            let Some(attribute) =
                tag.attributes.iter().find(|it| it.name.text.eq_ignore_ascii_case(&name))
            else {
                continue;
            };
            let property = &bound.property;
            if helper.is_view_component {
                let argument = self.out.variable();
                self.out.write(&format!("{} {argument}", property.ty));
            } else if bound.given_name.is_some() {
                self.out
                    .write(&format!("{variable}."))
                    .at(attribute.name.start)
                    .implied_name(&property.name);
            } else {
                self.out.write(&format!("{variable}.")).respelled(
                    attribute.name,
                    &property.name,
                    Spelling::Kebab,
                );
            }
            self.out.write(" = ");
            // Another helper may have taken the same value.
            let position = left.iter().position(|&other| std::ptr::eq(other, attribute));
            match position.map(|position| (left.remove(position), &property.takes)) {
                Some((_, Takes::Text)) => {
                    self.out.write("default;\n");
                    self.statements(&attribute.value);
                    continue;
                }
                Some((_, Takes::ModelExpression)) => {
                    self.out.write("default;\n");
                    self.model_expression(attribute);
                    continue;
                }
                Some((_, Takes::Enum(members)))
                    if members.iter().any(|member| member == attribute.written.text) =>
                {
                    self.out.write(&format!("{}.", property.ty)).name(attribute.written);
                }
                Some(_) => self.code(attribute),
                None => {
                    self.out.write("default");
                }
            }
            self.out.write(";\n");
        }
        named
    }

    pub(super) fn helper_end_tag(&mut self, name: Piece, helper: &HelperTag) {
        self.out.write(&format!(" _ = typeof({}", qualifier(&helper.namespace)));
        self.out.respelled(name.after(helper.skip), &helper.name, helper.spelling).write(");\n");
    }

    /// An attribute that no helper in source takes. `tag` is empty if no helper can apply.
    fn view_attribute(&mut self, attribute: &Attribute, tag: &str) {
        let name = attribute.name.text.to_ascii_lowercase();
        let listed = MVC_ATTRIBUTES
            .iter()
            .find(|(tags, names, _)| is_listed(tag, tags) && is_listed(&name, names));
        let may_be_code = self.helpers.has_mvc && !attribute.value.is_empty();
        match listed {
            Some(&(.., is_model_expression)) if may_be_code => {
                if is_model_expression {
                    self.model_expression(attribute);
                } else {
                    self.evaluate(attribute);
                }
            }
            _ => {
                let is_custom = !is_listed(tag, HTML_ELEMENTS)
                    || name.contains('-') && !is_listed(&name, "data-* aria-*");
                if listed.is_some()
                    || is_listed(&name, NAMING_ATTRIBUTES)
                    || self.helpers.has_unknown && is_custom
                {
                    self.out.doubt(attribute.written);
                }
                self.statements(&attribute.value);
            }
        }
    }

    /// `Name` stands for `Model.Name`, and `@name` for itself.
    fn model_expression(&mut self, attribute: &Attribute) {
        let Some(first) = attribute.value.first() else { return };
        let receiver = match first {
            Event::Text(path) if path.text.starts_with('[') => "this.Model",
            Event::Text(_) => "this.Model.",
            _ => "",
        };
        self.out.at(attribute.written.start).write(&format!("_ = ({receiver}"));
        self.code(attribute);
        self.out.write(");\n");
    }
}
