//! Where the text of a modelled file stems from.

use sharpsight_generators::models::Origin;
use sharpsight_semantic::{CompilationId, FileId, Place};
use sharpsight_syntax::NodeId;

use crate::{Snapshot, SourceFile};

/// What is known of a file that stands for a generator's output.
pub struct Derivation {
    pub slot: Slot,
    /// They are in order, and each holds up to the next.
    anchors: Vec<Anchor>,
}

/// Which modelled file it is. Unlike the file's name, this stays the same through a rename.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slot {
    pub compilation: CompilationId,
    /// What answers call the generator.
    pub generator: &'static str,
    /// Its position among the files of that generator and compilation.
    pub position: usize,
}

/// An [`Origin`] that outlasts edits to bodies. Ids of files differ between snapshots, so it names
/// its file by path.
struct Anchor {
    from: u32,
    relative_path: String,
    target: Target,
}

enum Target {
    NameOf(Place),
    StartOf(NodeId),
    /// An offset in a file that is not C#.
    Offset(u32),
}

impl Derivation {
    /// `path_of` gives the relative path of an origin's file.
    pub(crate) fn new(
        slot: Slot,
        origins: Vec<(u32, Origin)>,
        path_of: impl Fn(&Origin) -> String,
    ) -> Self {
        let mut anchors = Vec::new();
        for (from, origin) in origins {
            let target = match origin {
                Origin::Declaration(place) => Target::NameOf(place),
                Origin::Attribute { node, .. } => Target::StartOf(node),
                Origin::Text { offset, .. } => Target::Offset(offset),
            };
            anchors.push(Anchor { from, relative_path: path_of(&origin), target });
        }
        Self { slot, anchors }
    }

    pub(crate) fn has_origins(&self) -> bool {
        !self.anchors.is_empty()
    }

    pub(crate) fn has_origin_in(&self, file: &SourceFile) -> bool {
        self.anchors.iter().any(|anchor| anchor.relative_path == file.relative_path)
    }

    fn anchor_at(&self, offset: u32) -> Option<&Anchor> {
        let after = self.anchors.partition_point(|anchor| anchor.from <= offset);
        self.anchors[..after].last()
    }
}

impl Snapshot {
    /// The C# declaration from which a model derived what a file has at an offset: for the property
    /// `Total`, the field in `[ObservableProperty] int total;`.
    pub fn derived_from(&self, file: FileId, offset: u32) -> Option<Place> {
        let anchor = self.source(file).derivation.as_ref()?.anchor_at(offset)?;
        let Target::NameOf(mut place) = anchor.target else { return None };
        place.file = self.file_of(anchor, file)?;
        Some(place)
    }

    /// The written place behind an offset of a modelled file. What no input gives rise to, such as
    /// a polyfill, has none.
    pub(crate) fn derived_at(&self, file: FileId, offset: u32) -> Option<(&SourceFile, u32)> {
        let anchor = self.source(file).derivation.as_ref()?.anchor_at(offset)?;
        match anchor.target {
            Target::NameOf(place) => {
                let written = self.file_of(anchor, file)?;
                Some(self.authored_at(written, place.name_span(self.outline(written)).start))
            }
            Target::StartOf(node) => {
                let written = self.file_of(anchor, file)?;
                Some(self.authored_at(written, self.outline(written).node(node).span().start))
            }
            Target::Offset(offset) => {
                let mut inputs = self.generator_inputs().iter();
                Some((inputs.find(|input| input.relative_path == anchor.relative_path)?, offset))
            }
        }
    }

    /// The anchor's file, in the compilation of the modelled one if that has it.
    fn file_of(&self, anchor: &Anchor, modelled: FileId) -> Option<FileId> {
        let files = self.files();
        let first = files.partition_point(|file| file.relative_path < anchor.relative_path);
        let versions =
            files[first..].iter().take_while(|it| it.relative_path == anchor.relative_path);
        let ids = versions.flat_map(|file| &file.ids).copied();
        ids.min_by_key(|id| id.compilation != modelled.compilation)
    }
}
