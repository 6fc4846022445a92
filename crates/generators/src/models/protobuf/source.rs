//! A parsed `.proto` file, with its options and the place of each element.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use prost_types::source_code_info::Location;
use prost_types::{FileDescriptorProto, UninterpretedOption};
use rustc_hash::FxHashMap;

use super::{editions, names};
use crate::models::Read;
use crate::models::spelling::{dotted_name, gap};

/// Parses each file once.
pub struct Sources<'a> {
    read: Read<'a>,
    parsed: FxHashMap<PathBuf, Option<Result<Rc<Source>, String>>>,
}

impl<'a> Sources<'a> {
    pub fn new(read: Read<'a>) -> Self {
        Self { read, parsed: FxHashMap::default() }
    }

    /// `None` if the file cannot be read. An error names the file, the line and the cause.
    pub fn get(&mut self, path: &Path) -> Option<Result<Rc<Source>, String>> {
        let parse = || Some(Source::parse(path, &(self.read)(path)?).map(Rc::new));
        self.parsed.entry(path.to_owned()).or_insert_with(parse).clone()
    }
}

/// The lists that an element can be in. Each has the number of its field in `descriptor.proto`.
pub mod list {
    pub const FILE_MESSAGES: i32 = 4;
    pub const FILE_ENUMS: i32 = 5;
    pub const FILE_SERVICES: i32 = 6;
    pub const FILE_EXTENSIONS: i32 = 7;
    pub const FIELDS: i32 = 2;
    pub const NESTED_MESSAGES: i32 = 3;
    pub const NESTED_ENUMS: i32 = 4;
    pub const NESTED_EXTENSIONS: i32 = 6;
    pub const ONEOFS: i32 = 8;
    pub const ENUM_VALUES: i32 = 2;
    pub const METHODS: i32 = 2;
}

/// Which message, field or other element of a file is meant: a list and a position in it, for each
/// step down from the file.
pub struct Element(Vec<i32>);

impl Element {
    pub const FILE: Self = Self(Vec::new());

    pub fn child(&self, list: i32, position: usize) -> Self {
        Self([&self.0[..], &[list, position as i32]].concat())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Proto2,
    Proto3,
    Edition,
}

pub struct Source {
    pub path: PathBuf,
    pub file: FileDescriptorProto,
    pub syntax: Syntax,
    /// The C# namespace, which may be empty.
    pub namespace: String,
    locations: FxHashMap<Vec<i32>, Location>,
    line_starts: Vec<u32>,
}

impl Source {
    pub fn parse(path: &Path, text: &str) -> Result<Self, String> {
        let rewritten = editions::as_proto3(text);
        let parsed = rewritten.as_deref().unwrap_or(text);
        let added_lines = usize::from(rewritten.is_some());
        let mut file = protox_parse::parse("", parsed).map_err(|error| {
            let at = error.span().map_or(parsed.trim_end().len(), |span| span.start);
            let breaks = parsed.bytes().take(at).filter(|&byte| byte == b'\n').count();
            gap(path, Some(breaks + 1 - added_lines.min(breaks)), &error.to_string())
        })?;
        let syntax = match (&rewritten, file.syntax()) {
            (Some(_), _) => Syntax::Edition,
            (None, "proto3") => Syntax::Proto3,
            (None, _) => Syntax::Proto2,
        };
        let locations = file.source_code_info.take().unwrap_or_default().location.into_iter();
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        Ok(Self {
            path: path.to_owned(),
            namespace: namespace_of(&file).map_err(|cause| gap(path, None, &cause))?,
            file,
            syntax,
            locations: locations.map(|location| (location.path.clone(), location)).collect(),
            line_starts: [0].into_iter().chain(breaks).collect(),
        })
    }

    /// The line and the column of an element's name, in bytes and from zero. The file itself has no
    /// name, and is at its start.
    fn name_position(&self, element: &Element) -> (usize, u32) {
        const NAME: i32 = 1;
        let location = self.locations.get(&[&element.0[..], &[NAME]].concat());
        match location.map(|location| &location.span[..]) {
            Some(&[line, column, ..]) if !element.0.is_empty() => {
                let added_lines = usize::from(self.syntax == Syntax::Edition);
                ((line as usize).saturating_sub(added_lines), column as u32)
            }
            _ => (0, 0),
        }
    }

    pub fn name_offset(&self, element: &Element) -> u32 {
        let (line, column) = self.name_position(element);
        self.line_starts.get(line).map_or(0, |start| start + column)
    }

    /// The line of an element's name, from one.
    pub fn line(&self, element: &Element) -> usize {
        self.name_position(element).0 + 1
    }

    /// The comment before an element, or else the one after it on its line.
    pub fn comment(&self, element: &Element) -> &str {
        let Some(location) = self.locations.get(&element.0) else { return "" };
        location.leading_comments.as_deref().unwrap_or(location.trailing_comments())
    }

    pub fn options(&self) -> Options<'_> {
        Options::of(self.file.options.as_ref().map(|it| &it.uninterpreted_option))
    }
}

fn namespace_of(file: &FileDescriptorProto) -> Result<String, String> {
    let options = Options::of(file.options.as_ref().map(|it| &it.uninterpreted_option));
    let name = match options.find(&["csharp_namespace"]) {
        Some(option) => String::from_utf8_lossy(option.string_value()).into_owned(),
        None => names::namespace(file.package()),
    };
    if name.is_empty() {
        return Ok(name);
    }
    dotted_name(&name).ok_or_else(|| format!("{name:?} is not the name of a C# namespace"))
}

/// The options of an element, as they are written.
#[derive(Clone, Copy)]
pub struct Options<'a>(&'a [UninterpretedOption]);

impl<'a> Options<'a> {
    pub fn of(list: Option<&'a Vec<UninterpretedOption>>) -> Self {
        Self(list.map_or(&[], Vec::as_slice))
    }

    fn find(self, name: &[&str]) -> Option<&'a UninterpretedOption> {
        self.0.iter().find(|option| {
            let is_built_in = option.name.iter().all(|part| !part.is_extension);
            is_built_in && option.name.iter().map(|part| &part.name_part).eq(name)
        })
    }

    pub fn is_deprecated(self) -> bool {
        self.find(&["deprecated"]).is_some_and(|option| option.identifier_value() == "true")
    }

    /// The value in `features.NAME = VALUE`, or in `features = { NAME: VALUE }`.
    pub fn feature(self, name: &str) -> Option<&'a str> {
        if let Some(option) = self.find(&["features", name]) {
            return Some(option.identifier_value());
        }
        let words = self.find(&["features"])?.aggregate_value().split([' ', ':']);
        words.filter(|word| !word.is_empty()).skip_while(|&word| word != name).nth(1)
    }
}
