//! Serializers, which go by the names of the members of what they are given.

use sharpsight_navigation::EntityKind;

use super::Framework;
use crate::links::data::{EnumMembers, Members, Store};
use crate::links::subject::{Marks, Subject, is_spelled_anywhere};
use crate::links::{ExternalName, Link, LinkKind};

pub(super) const SYSTEM_TEXT_JSON: Framework = Framework {
    stores: &[&TEXT_JSON],
    outside_names: &[(
        "JSON key",
        &["JsonPropertyName", "JsonDerivedType", "JsonStringEnumMemberName"],
    )],
    ..Framework::named("System.Text.Json")
};

pub(super) const NEWTONSOFT: Framework = Framework {
    rules: &[conditional_member],
    stores: &[&JSON_NET],
    outside_names: &[("JSON key", &["JsonProperty"])],
    ..Framework::named("Json.NET")
};

pub(super) const XML: Framework = Framework {
    rules: &[root_element],
    stores: &[&XML_SERIALIZER, &DATA_CONTRACTS],
    outside_names: &[(
        "XML name",
        &["XmlRoot", "XmlElement", "XmlAttribute", "XmlType", "DataMember", "DataContract"],
    )],
    ..Framework::named("an XML serializer")
};

pub(super) const OTHERS: Framework = Framework {
    rules: &[formatted_field],
    stores: &[&ANY_FORMAT],
    ..Framework::named("a serializer")
};

/// What all who use System.Text.Json share.
pub(super) const JSON: Store = Store {
    what: "JSON key",
    type_marks: &["JsonSerializable", "JsonPolymorphic", "JsonDerivedType"],
    member_marks: &["JsonInclude", "JsonPropertyName", "JsonRequired", "JsonPropertyOrder"],
    naming: &[("JsonPropertyName", ""), ("JsonStringEnumMemberName", "")],
    ignoring: &["JsonIgnore", "JsonExtensionData"],
    keep: "[JsonPropertyName(\"{}\")]",
    enum_members: EnumMembers::With(&[
        "JsonStringEnumConverter",
        "StringEnumConverter",
        "UseStringEnumConverter",
    ]),
    fields_with: &["IncludeFields"],
    takes_implementations: true,
    pairs_constructors: true,
    has_clients: true,
    ..Store::PLAIN
};

pub(super) static TEXT_JSON: Store = Store {
    calls: &[
        (
            "System.Text.Json",
            &[
                "Serialize",
                "SerializeAsync",
                "SerializeToUtf8Bytes",
                "SerializeToElement",
                "SerializeToNode",
                "SerializeToDocument",
                "Deserialize",
                "DeserializeAsync",
                "DeserializeAsyncEnumerable",
            ],
        ),
        (
            "System.Net.Http.Json",
            &[
                "GetFromJsonAsync",
                "GetFromJsonAsAsyncEnumerable",
                "PostAsJsonAsync",
                "PutAsJsonAsync",
                "PatchAsJsonAsync",
                "DeleteFromJsonAsync",
                "ReadFromJsonAsync",
                "Create",
            ],
        ),
    ],
    ..JSON
};

pub(super) static JSON_NET: Store = Store {
    calls: &[(
        "Newtonsoft.Json",
        &[
            "SerializeObject",
            "DeserializeObject",
            "PopulateObject",
            "Serialize",
            "Deserialize",
            "Populate",
            "ToObject",
            "FromObject",
        ],
    )],
    type_marks: &["JsonObject"],
    member_marks: &["JsonProperty"],
    naming: &[
        ("JsonProperty", ""),
        ("JsonProperty", "PropertyName"),
        ("DataMember", "Name"),
        ("EnumMember", "Value"),
    ],
    keep: "[JsonProperty(\"{}\")]",
    members: Members::PropertiesAndFields,
    ..JSON
};

static XML_SERIALIZER: Store = Store {
    what: "XML name",
    calls: &[("System.Xml.Serialization", &["XmlSerializer", "Serialize"])],
    type_marks: &["XmlRoot", "XmlType", "XmlInclude"],
    member_marks: &["XmlElement", "XmlAttribute", "XmlArray", "XmlEnum"],
    naming: &[
        ("XmlElement", ""),
        ("XmlElement", "ElementName"),
        ("XmlAttribute", ""),
        ("XmlAttribute", "AttributeName"),
        ("XmlArray", ""),
        ("XmlEnum", ""),
        ("XmlEnum", "Name"),
    ],
    ignoring: &["XmlIgnore", "XmlText", "XmlAnyElement"],
    keep: "[XmlElement(\"{}\")]",
    members: Members::PropertiesAndFields,
    ..Store::PLAIN
};

static DATA_CONTRACTS: Store = Store {
    what: "data member",
    calls: &[(
        "System.Runtime.Serialization",
        &["DataContractSerializer", "DataContractJsonSerializer"],
    )],
    member_marks: &["DataMember", "EnumMember"],
    naming: &[("DataMember", "Name"), ("EnumMember", "Value")],
    ignoring: &["IgnoreDataMember"],
    keep: "[DataMember(Name = \"{}\")]",
    members: Members::PropertiesAndFields,
    ..Store::PLAIN
};

/// No table is whole, so any other library's method of one of these names counts.
static ANY_FORMAT: Store = Store {
    what: "serialized name",
    calls: &[
        (
            "",
            &[
                "Serialize",
                "SerializeAsync",
                "Deserialize",
                "DeserializeAsync",
                "ToJson",
                "FromJson",
                "ToYaml",
                "GetJsonAsync",
                "PostJsonAsync",
                "ReceiveJson",
                "AddJsonBody",
                "ReadAsAsync",
            ],
        ),
        (
            "CsvHelper",
            &["GetRecords", "GetRecordsAsync", "GetRecord", "WriteRecords", "WriteRecordsAsync"],
        ),
        ("MongoDB", &["GetCollection", "ToBsonDocument"]),
        ("LiteDB", &["GetCollection"]),
        (
            "Microsoft.Azure.Cosmos",
            &["CreateItemAsync", "UpsertItemAsync", "ReadItemAsync", "GetItemLinqQueryable"],
        ),
        (
            "Azure.Data.Tables",
            &["AddEntityAsync", "UpsertEntityAsync", "GetEntityAsync", "QueryAsync"],
        ),
    ],
    member_marks: &["BsonElement", "YamlMember", "DynamoDBProperty"],
    naming: &[
        ("BsonElement", ""),
        ("YamlMember", "Alias"),
        ("DynamoDBProperty", ""),
        ("Name", ""),
        ("Key", ""),
        ("ProtoMember", ""),
    ],
    ignoring: &["BsonIgnore", "YamlIgnore", "IgnoreMember", "Ignore"],
    ..Store::PLAIN
};

/// `ShouldSerializeTotal()` and `TotalSpecified` decide whether `Total` is written. This links both.
fn conditional_member(subject: &Subject) -> Option<Link> {
    subject.entity.member()?;
    let own = subject.entity.name();
    let decided = subject
        .name
        .strip_prefix("ShouldSerialize")
        .or(subject.name.strip_suffix("Specified").filter(|_| subject.is_public()));
    let pair =
        |name| ExternalName::new("name that ShouldSerialize or Specified is paired with", name);
    match decided {
        Some(member) if subject.has_sibling(member) && subject.is_public() => {
            Some(pair(member).link(LinkKind::Calls))
        }
        Some(_) if subject.is_method() => Some(Link::possible_call()),
        _ if subject.is_data()
            && subject.is_public()
            && subject.has_sibling(&format!("ShouldSerialize{own}")) =>
        {
            Some(pair(subject.name).link(LinkKind::Names))
        }
        _ => None,
    }
}

/// A type's name is that of its element, at the root and in a list.
fn root_element(subject: &Subject) -> Option<Link> {
    if !matches!(subject.kind, EntityKind::Class | EntityKind::Struct | EntityKind::Record)
        || !subject.is_public()
    {
        return None;
    }
    let is_held =
        |store| subject.links.stored_by(store).holds(&subject.links.cx, subject.class).is_some();
    let keep = if subject.marks.has("DataContract") || is_held(&DATA_CONTRACTS) {
        "[DataContract(Name = \"{}\")]"
    } else if is_held(&XML_SERIALIZER) {
        "[XmlType(\"{}\")]"
    } else {
        return None;
    };
    let naming = [
        ("XmlRoot", ""),
        ("XmlRoot", "ElementName"),
        ("XmlType", ""),
        ("XmlType", "TypeName"),
        ("DataContract", "Name"),
    ];
    Some(
        ExternalName::new("element", &subject.outside_name(&naming))
            .kept_by(keep)
            .link(LinkKind::Names),
    )
}

/// Engines store the public fields of a `[Serializable]` type, and the runtime's formatters all.
fn formatted_field(subject: &Subject) -> Option<Link> {
    let is_stored = subject.kind == EntityKind::Field
        && !subject.entity.is_static()
        && !subject.marks.has("NonSerialized")
        && Marks::of(subject.class_entity()).has("Serializable")
        && (subject.is_public()
            || is_spelled_anywhere(subject.links, &["BinaryFormatter", "SoapFormatter"]));
    is_stored.then(|| ExternalName::new("serialized name", subject.name).link(LinkKind::Stores))
}
