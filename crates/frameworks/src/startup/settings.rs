//! What the options of a framework say of all of an application's routes. Each call or assignment
//! that bears on them is either read or kept as one that was not.

use sharpsight_semantic::{Bound, BoundId, CompilationId, FileId, MemberId, Symbol};
use sharpsight_syntax::occurrences;

use super::evaluator::{Evaluator, FrameId};
use super::value::{Invocation, Operand, Value, is_partly_unknown, one_line};
use crate::attributes::authorization::{Demand, DemandKind};
use crate::tables::Dialect;

/// The calls that add a route to a page, or demand something of some pages. `Area` in a name puts
/// the area before the path.
const PAGE_CALLS: &[&str] = &[
    "AddAreaPageRoute",
    "AddPageRoute",
    "AllowAnonymousToAreaFolder",
    "AllowAnonymousToAreaPage",
    "AllowAnonymousToFolder",
    "AllowAnonymousToPage",
    "AuthorizeAreaFolder",
    "AuthorizeAreaPage",
    "AuthorizeFolder",
    "AuthorizePage",
];

/// These change routes by code of the application's own, or move them all.
const UNAPPLIED_CALLS: &[&str] = &[
    "AddAreaFolderApplicationModelConvention",
    "AddAreaFolderRouteModelConvention",
    "AddAreaPageApplicationModelConvention",
    "AddAreaPageRouteModelConvention",
    "AddFolderApplicationModelConvention",
    "AddFolderRouteModelConvention",
    "AddPageApplicationModelConvention",
    "AddPageRouteModelConvention",
    "WithRazorPagesAtContentRoot",
    "WithRazorPagesRoot",
];

const OTHER_WORDS: &[&str] = &[
    "AuthorizationOptions",
    "AuthorizeFilter",
    "FallbackPolicy",
    "GlobalFilterCollection",
    "GlobalFilters",
    "HttpConfiguration",
    "MvcOptions",
    "RazorPagesOptions",
    "SetFallbackPolicy",
];

pub(super) fn telling_words() -> impl Iterator<Item = &'static str> {
    [PAGE_CALLS, UNAPPLIED_CALLS, OTHER_WORDS].into_iter().flatten().copied()
}

pub struct Setting {
    pub kind: SettingKind,
    pub root: Option<CompilationId>,
    pub conditions: Vec<String>,
    pub file: FileId,
    pub at: u32,
}

pub enum SettingKind {
    /// Whether there is a policy for the routes that say nothing of authorization.
    Fallback(bool),
    /// A filter on all the controllers and pages of a framework.
    Filter(Dialect, Demand),
    Pages(PageScope, Demand),
    PageRoute(PageScope, String),
    /// What FastEndpoints puts before each route.
    EndpointPrefix(String),
    /// The source that defines a named policy, or the default one.
    Policy {
        name: String,
        definition: String,
    },
    /// It may change a route, or who may call one.
    NotApplied(String),
    /// A library is handed a builder, and may add routes to it.
    Unread(String),
}

/// A page or a folder of them. `path` starts with `/`, and is relative to `Pages`.
pub struct PageScope {
    area: Option<String>,
    path: String,
    is_folder: bool,
}

impl PageScope {
    pub fn holds(&self, area: Option<&str>, page: &str) -> bool {
        let (page, own) = (page.to_lowercase(), self.path.trim_end_matches('/').to_lowercase());
        self.area.as_deref().map(str::to_lowercase) == area.map(str::to_lowercase)
            && if self.is_folder { page.starts_with(&format!("{own}/")) } else { page == own }
    }
}

impl<'s> Evaluator<'_, 's> {
    pub(super) fn set(&mut self, kind: SettingKind, call: &Invocation) {
        self.set_at(kind, call.file, call.at);
    }

    fn set_at(&mut self, kind: SettingKind, file: FileId, at: u32) {
        let mut conditions = self.branch_conditions();
        if let Some(helper) = self.uncalled {
            let name = self.cx.entity(Symbol::Member(helper)).short_name();
            conditions.insert(0, format!("{name} is called"));
        }
        self.setup.settings.push(Setting { kind, root: self.root, conditions, file, at });
    }

    /// Reads a library's call on anything but a builder, if it sets an option.
    pub(super) fn call_options(&mut self, call: &Invocation<'s>) {
        let receiver = call.receiver.clone().unwrap_or_default();
        let receiver_type = receiver.ty.map_or("", |ty| self.cx.name_of(ty));
        let is_on_filters = receiver_type.ends_with("FilterCollection")
            || call.target.is_none() && receiver.source.to_lowercase().ends_with("filters");
        match (call.name, call.argument(0)) {
            ("SetFallbackPolicy", Some(policy)) => self.set_fallback(policy, call.file, call.at),
            ("AddFallbackPolicy", _) => self.set(SettingKind::Fallback(true), call),
            ("SetDefaultPolicy", Some(policy)) => self.set(defined("default", policy), call),
            ("AddPolicy" | "AddDefaultPolicy", Some(name))
                if receiver_type.starts_with("Authorization") =>
            {
                if let Some(policy) = call.argument(1) {
                    self.set(defined(&name.text(), policy), call);
                }
            }
            ("Add" | "AddService", _) if is_on_filters => self.add_filters(call, &receiver),
            ("Clear" | "Remove" | "RemoveAt" | "RemoveType", _) if is_on_filters => {
                self.set(SettingKind::NotApplied(format!("Filters.{}", call.name)), call);
            }
            // The builder that these are called on was lost on the way.
            ("AllowAnonymous" | "RequireAuthorization", _)
                if self.uncalled.is_none()
                    && call.receiver.is_some()
                    && !matches!(receiver.source, "" | "this" | "base") =>
            {
                self.set(SettingKind::NotApplied(call.name.to_owned()), call);
            }
            (name, _) if PAGE_CALLS.contains(&name) => {
                let kind = page_setting(call);
                self.set(kind.unwrap_or_else(|| SettingKind::NotApplied(name.to_owned())), call);
            }
            (name, _) if UNAPPLIED_CALLS.contains(&name) => {
                self.set(SettingKind::NotApplied(name.to_owned()), call);
            }
            _ if call.arguments.iter().any(|it| matches!(it.value, Value::Builder(_))) => {
                self.note_unread(call);
            }
            _ => {}
        }
    }

    /// Notes that a call has a builder, unless it is the platform's own or a test for `null`.
    pub(super) fn note_unread(&mut self, call: &Invocation) {
        let model = self.cx.model;
        let is_platform = call.target.as_ref().is_some_and(|target| {
            let namespace = model.type_def(model.member(target.id).owner).namespace;
            namespace.starts_with("System") || namespace.starts_with("Microsoft.")
        });
        if !is_platform && !call.name.contains("Null") && !call.name.starts_with("Run") {
            self.set(SettingKind::Unread(call.name.to_owned()), call);
        }
    }

    /// Reads an assignment, if it sets an option. The target may be of a missing package.
    pub(super) fn set_option(&mut self, frame: FrameId, target: BoundId, value: &Operand<'s>) {
        let (file, at) = (self.frame(frame).file, self.body(frame)[target].span.start);
        let path = self.source(frame, target);
        let is_source =
            |member: MemberId| self.cx.model.is_source(self.cx.model.member(member).owner);
        let body = self.body(frame);
        let owner = match body.shape(target) {
            Bound::Member { member, .. } if !is_source(member.id) => {
                self.cx.name_of(member.container)
            }
            Bound::Unresolved { .. } => "",
            _ => return,
        };
        let kind = match (owner, path.rsplit('.').next().unwrap_or(path)) {
            ("AuthorizationOptions" | "", "FallbackPolicy") => {
                return self.set_fallback(value, file, at);
            }
            ("AuthorizationOptions", "DefaultPolicy") => defined("default", value),
            ("RazorPagesOptions", "RootDirectory") => SettingKind::NotApplied(one_line(path)),
            _ if path.ends_with("Endpoints.RoutePrefix") => {
                SettingKind::EndpointPrefix(value.text())
            }
            _ if path.ends_with("Endpoints.Configurator") => {
                SettingKind::NotApplied(one_line(path))
            }
            _ => return,
        };
        self.set_at(kind, file, at);
    }

    fn set_fallback(&mut self, policy: &Operand, file: FileId, at: u32) {
        let is_set = !matches!(policy.value, Value::Null);
        self.set_at(SettingKind::Fallback(is_set), file, at);
        // `locked ? policy : null`
        let may_be_null = occurrences(policy.source, "null").next().is_some();
        if is_set
            && may_be_null
            && let Some(setting) = self.setup.settings.last_mut()
        {
            setting.conditions.push(format!("({}) != null", one_line(policy.source)));
        }
        self.set_at(defined("fallback", policy), file, at);
    }

    fn add_filters(&mut self, call: &Invocation<'s>, filters: &Operand) {
        let name = filters.ty.map_or("", |ty| self.cx.name_of(ty));
        let imports = |namespace| self.cx.imports(call.file, namespace);
        let dialect = match name {
            "FilterCollection" => Dialect::Core,
            "HttpFilterCollection" => Dialect::WebApi,
            "GlobalFilterCollection" => Dialect::Mvc5,
            _ if filters.source.contains("GlobalFilters") => Dialect::Mvc5,
            _ if imports("System.Web.Http") => Dialect::WebApi,
            _ if imports("System.Web.Mvc") => Dialect::Mvc5,
            _ => Dialect::Core,
        };
        for demand in self.demands_among(call) {
            if demand.kind != DemandKind::Anonymous {
                self.set(SettingKind::Filter(dialect, demand), call);
            }
        }
    }
}

fn defined(name: &str, policy: &Operand) -> SettingKind {
    let definition = policy.source.split_whitespace().collect();
    SettingKind::Policy { name: name.to_owned(), definition }
}

/// None where the page or the folder is known only at run time.
fn page_setting(call: &Invocation) -> Option<SettingKind> {
    let mut texts = call.arguments.iter().map(Operand::text);
    let mut known = || texts.next().filter(|text| !is_partly_unknown(text));
    let area = if call.name.contains("Area") { Some(known()?) } else { None };
    let scope = PageScope { area, path: known()?, is_folder: call.name.ends_with("Folder") };
    Some(if call.name.ends_with("Route") {
        SettingKind::PageRoute(scope, texts.next()?)
    } else if call.name.starts_with("Authorize") {
        SettingKind::Pages(scope, Demand::authorize(&Vec::from_iter(texts.next())))
    } else {
        SettingKind::Pages(scope, Demand::anonymous())
    })
}
