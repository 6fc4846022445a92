//! The attributes of a `.razor` file that start with `@`: event handlers, `@bind`, `@ref` and the
//! like.

use super::COMPONENTS;
use super::components::{UNKNOWN, attribute};
use super::parse::{Attribute, Tag};
use super::render::Renderer;
use crate::is_listed;

/// The types of events' arguments below [`COMPONENTS`], each with its events.
const EVENTS: [(&str, &str); 12] = [
    ("ChangeEventArgs", "change input"),
    (
        "Web.MouseEventArgs",
        "click dblclick contextmenu mouseover mouseout mousemove mousedown mouseup mouseenter \
         mouseleave",
    ),
    ("Web.WheelEventArgs", "wheel mousewheel"),
    ("Web.KeyboardEventArgs", "keydown keyup keypress"),
    ("Web.FocusEventArgs", "focus blur focusin focusout"),
    ("Web.DragEventArgs", "drag dragend dragenter dragleave dragover dragstart drop"),
    ("Web.ClipboardEventArgs", "copy cut paste"),
    ("Web.TouchEventArgs", "touchcancel touchend touchmove touchstart touchenter touchleave"),
    (
        "Web.PointerEventArgs",
        "gotpointercapture lostpointercapture pointercancel pointerdown pointerenter pointerleave \
         pointermove pointerout pointerover pointerup",
    ),
    ("Web.ProgressEventArgs", "loadstart timeout abort load loadend progress"),
    ("Web.ErrorEventArgs", "error"),
    ("", PLAIN_EVENTS),
];
const PLAIN_EVENTS: &str = "\
    invalid reset select selectstart selectionchange submit beforecopy beforecut beforepaste \
    canplay canplaythrough cuechange durationchange emptied pause play playing ratechange seeked \
    seeking stalled stop suspend timeupdate volumechange waiting activate beforeactivate \
    beforedeactivate deactivate ended fullscreenchange fullscreenerror loadeddata loadedmetadata \
    pointerlockchange pointerlockerror readystatechange scroll toggle cancel close";

fn event_arguments(event: &str) -> String {
    match EVENTS.iter().find(|(_, events)| is_listed(event, events)) {
        Some(("", _)) => "global::System.EventArgs".to_owned(),
        Some((ty, _)) => format!("{COMPONENTS}.{ty}"),
        None => UNKNOWN.to_owned(),
    }
}

impl Renderer<'_> {
    /// An attribute of an HTML element, or one of a component that is no parameter.
    pub(super) fn element_attribute(&mut self, written: &Attribute, tag: &Tag) {
        let Some(directive) = written.name.text.strip_prefix('@') else {
            return self.statements(&written.value);
        };
        let (name, modifier) = directive.split_once(':').unwrap_or((directive, ""));
        let is_bind = name == "bind" || name.starts_with("bind-");
        match (name, modifier) {
            _ if written.value.is_empty() => {}
            ("formname", _) | (_, "format" | "event") => self.statements(&written.value),
            ("ref", _) => self.assign_to(written),
            (_, "") if is_bind => {
                self.assign_to(written);
                self.echo(|renderer| renderer.evaluate(written));
            }
            (_, "set") if let Some(get) = attribute(tag, &format!("@{name}:get")) => {
                self.out.write(&format!(
                    "_ = {COMPONENTS}.CompilerServices.RuntimeHelpers.\
                     CreateInferredEventCallback(this, "
                ));
                self.code(written);
                self.out.write(", ");
                self.echo(|renderer| renderer.code(get));
                self.out.write(");\n");
            }
            (_, "after") => self.handler(written, ""),
            (_, "") if let Some(event) = name.strip_prefix("on") => {
                self.handler(written, &format!("<{}>", event_arguments(event)));
            }
            _ => self.evaluate(written),
        }
    }

    fn echo(&mut self, write: impl FnOnce(&mut Self)) {
        let was_echoing = std::mem::replace(&mut self.out.is_echoing, true);
        write(self);
        self.out.is_echoing = was_echoing;
    }

    fn assign_to(&mut self, target: &Attribute) {
        self.code(target);
        self.out.write(" = default;\n");
    }

    fn handler(&mut self, handler: &Attribute, type_argument: &str) {
        self.out.write("_ = ");
        self.callback(handler, type_argument);
        self.out.write(";\n");
    }

    pub(super) fn callback(&mut self, handler: &Attribute, type_argument: &str) {
        self.out.write(&format!("{COMPONENTS}.EventCallback.Factory.Create{type_argument}(this, "));
        self.code(handler);
        self.out.write(")");
    }
}
