//! Unity's messages, serialized fields, scenes and animations.

use sharpsight_navigation::EntityKind;

use super::{Framework, extends_library, found_with_members};
use crate::links::strings::{Lookup, Sought};
use crate::links::subject::{Marks, Subject};
use crate::links::taken::taken_strings;
use crate::links::unbound::Sort;
use crate::links::{ExternalName, Link, LinkKind, Mention, MentionKind, OtherSide, Site};

pub(super) const UNITY: Framework = Framework {
    rules: &[script, message, serialized_field, script_file],
    lookups: &[
        Lookup {
            takers: &[
                "Invoke",
                "InvokeRepeating",
                "CancelInvoke",
                "IsInvoking",
                "StartCoroutine",
                "StopCoroutine",
            ],
            namespace: "UnityEngine",
            of: Sought::OwnMember,
        },
        Lookup { takers: &["ContextMenuItem"], namespace: "UnityEngine", of: Sought::NearbyMember },
        Lookup {
            takers: &["FindProperty", "FindPropertyRelative"],
            namespace: "UnityEditor",
            of: Sought::NearbyMember,
        },
    ],
    searches: &[events_and_broadcasts],
    ..Framework::named("Unity")
};

const MESSAGES: [&str; 8] = [
    "Awake",
    "Start",
    "Update",
    "FixedUpdate",
    "LateUpdate",
    "Reset",
    "CreateGUI",
    "ModifierKeysChanged",
];

/// How the other messages start, after `On`.
const EVENT_STARTS: &str = "Animator Application AudioFilterRead Became BeforeTransform Canvas Collision \
    ControllerColliderHit Destroy DidApplyAnimation Disable DrawGizmos Enable Focus GUI HierarchyChange \
    InspectorUpdate JointBreak LevelWasLoaded LostFocus Mouse Particle PostRender Postprocess PreCull PreRender \
    Preprocess ProjectChange RectTransform RenderImage RenderObject SceneGUI SelectionChange Transform Trigger \
    Validate WillRenderObject WillSave WillCreate WizardCreate WizardUpdate";

fn is_in_script(subject: &Subject) -> bool {
    extends_library(subject, "UnityEngine") || extends_library(subject, "UnityEditor")
}

fn script(subject: &Subject) -> Option<Link> {
    found_with_members(subject).filter(|_| is_in_script(subject))
}

fn message(subject: &Subject) -> Option<Link> {
    let event = subject.name.strip_prefix("On");
    if !subject.is_method()
        || event.is_none() && !MESSAGES.contains(&subject.name)
        || !is_in_script(subject)
    {
        return None;
    }
    let is_known = event
        .is_none_or(|event| EVENT_STARTS.split_whitespace().any(|start| event.starts_with(start)));
    // A player's input sends `OnJump` for an action `Jump`, and packages add messages of their own.
    let is_for_input = subject.parameter_types() == ["InputValue"];
    Some(if is_known || is_for_input { Link::call_of(subject.name) } else { Link::possible_call() })
}

fn serialized_field(subject: &Subject) -> Option<Link> {
    let is_marked = subject.marks.has_any(&["SerializeField", "SerializeReference"]);
    let is_public_field =
        subject.kind == EntityKind::Field && subject.is_public() && !subject.entity.is_static();
    let is_in_data =
        || Marks::of(subject.class_entity()).has("Serializable") && subject.imports("UnityEngine");
    if !(is_marked
        || is_public_field
            && !subject.marks.has("NonSerialized")
            && (is_in_script(subject) || is_in_data()))
    {
        return None;
    }
    let own = subject.entity.name();
    let is_kept = subject.marks.argument("FormerlySerializedAs", "") == Some(&format!("\"{own}\""));
    let mut sites = subject.links.unbound.first_in_each(Sort::Scene, &format!("{own}:"), false);
    sites.retain(|site| site.source.trim_start_matches("- ").starts_with(own));
    let name =
        ExternalName::new("key in scenes and assets", if is_kept { own } else { subject.name });
    Some(
        name.kept_by("[FormerlySerializedAs(\"{}\")]")
            .spelled_by(OtherSide::Some(sites))
            .link(LinkKind::Stores),
    )
}

/// A component's class has the name of its file.
fn script_file(subject: &Subject) -> Option<Link> {
    super::godot::script_of_file(subject).filter(|_| is_in_script(subject))
}

/// A button's event, an animation's event and `SendMessage` call a method by its name.
fn events_and_broadcasts(subject: &Subject) -> Vec<Mention> {
    if !matches!(subject.kind, EntityKind::Method | EntityKind::Property) || !is_in_script(subject)
    {
        return Vec::new();
    }
    let snapshot = subject.entity.snapshot;
    let name =
        if subject.is_method() { subject.name.to_owned() } else { format!("set_{}", subject.name) };
    let in_scenes = |key: &str| {
        subject.links.unbound.first_in_each(Sort::Scene, &format!("{key}: {name}"), false)
    };
    let sites: Vec<Site> =
        ["m_MethodName", "functionName"].into_iter().flat_map(in_scenes).collect();
    let mut found = MentionKind::Scene.at(sites);
    for taken in taken_strings(snapshot, subject.name).iter().filter(|it| it.is_whole(snapshot)) {
        if ["SendMessage", "SendMessageUpwards", "BroadcastMessage", "RPC"]
            .contains(&taken.taker.as_str())
        {
            found.extend(MentionKind::Lookup("SendMessage").at([taken.site(snapshot)]));
        }
    }
    found
}
