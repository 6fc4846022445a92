//! Works out the namespace, the type and the file that each declaration goes to.

use std::path::{Path, PathBuf};

use sharpsight_navigation::{
    AnalysisError, Entity, EntitySet, ErrorKind, Written, compilations_of, inputs_of, project_of,
    select_to_edit,
};
use sharpsight_semantic::{CompilationId, Qualify, Symbol, TypeKind};
use sharpsight_syntax::{Kind, Node, Shape, Span, is_identifier_part, is_identifier_start};
use sharpsight_vfs::path;
use sharpsight_workspace::{Control, Snapshot, SourceFile};

use super::Request;
use crate::EditError;
use crate::change::Part;
use crate::code::declarations::{Declaration, refusal_of};
use crate::code::extent;
use crate::code::reading::{Reader, Reading};
use crate::code::uses::{encloses, full_name, namespace_of};

pub(super) struct Target<'s> {
    /// It has no `@`.
    pub namespace: String,
    pub ty: Option<Entity<'s>>,
    /// The file that was asked for.
    file: Option<PathBuf>,
}

/// The file that a declaration ends up in.
pub(super) enum Home<'s> {
    /// It has its file to itself, which then has this path.
    Own(PathBuf),
    New(PathBuf),
    Existing(&'s SourceFile),
}

/// One declaration of what moves. A partial type has several.
pub(super) struct Piece<'s> {
    pub declaration: Declaration<'s>,
    pub reading: Reading<'s>,
    /// Its text, with its comments.
    pub part: Part,
    /// Whether its file has nothing else.
    pub is_alone: bool,
    pub home: Home<'s>,
    /// The compilations that have it afterwards.
    pub compilations: Vec<CompilationId>,
}

impl Home<'_> {
    pub fn path(&self) -> &Path {
        match self {
            Self::Own(path) | Self::New(path) => path,
            Self::Existing(source) => &source.path,
        }
    }
}

pub(super) fn namespaces_in(root: Node<'_>) -> Vec<Node<'_>> {
    let around =
        root.descendants_where(|it| matches!(it.kind(), Kind::CompilationUnit | Kind::Namespace));
    around.filter(|it| it.kind() == Kind::Namespace).collect()
}

/// The full name of a namespace declaration.
pub(super) fn declared_name(namespace: Node) -> String {
    let mut parts = Vec::new();
    for node in std::iter::once(namespace).chain(namespace.ancestors()) {
        if let Shape::Namespace { name, .. } = node.shape() {
            parts.insert(0, name.text().replace(|c: char| c == '@' || c.is_whitespace(), ""));
        }
    }
    parts.join(".")
}

fn source_at<'s>(snapshot: &'s Snapshot, file: &Path) -> Option<&'s SourceFile> {
    snapshot
        .files()
        .iter()
        .find(|it| it.path == file && it.is_written_csharp() && !it.ids.is_empty())
}

impl<'s> Target<'s> {
    pub fn of(
        entity: Entity<'s>,
        own: &str,
        request: Request,
        control: &Control,
    ) -> Result<Self, EditError> {
        let snapshot = entity.snapshot;
        let file = request.to_file.map(|written| file_for(entity, written.trim())).transpose()?;
        if let Some(written) = request.to_type {
            let ty = select_to_edit(snapshot, written, None, control)?;
            let id = check_holder(entity, ty)?;
            return Ok(Self {
                namespace: namespace_of(snapshot.model(), id).to_owned(),
                ty: Some(ty),
                file,
            });
        }
        // A file with one namespace gives that to what is moved into it.
        let of_file = || {
            let source = source_at(snapshot, file.as_ref()?)?;
            let declared = namespaces_in(snapshot.outline(source.ids[0]).root());
            let has_no_other_type = snapshot
                .outline(source.ids[0])
                .root()
                .children()
                .all(|it| Written::of(it).is_none());
            if let ([only], true) = (&declared[..], has_no_other_type) {
                Some(declared_name(*only))
            } else {
                None
            }
        };
        let namespace = match request.namespace {
            Some(written) => checked_namespace(written.trim())?,
            None => of_file().unwrap_or_else(|| own.to_owned()),
        };
        Ok(Self { namespace, ty: None, file })
    }

    /// The full name of the type or the namespace, as source spells it.
    pub fn container(&self) -> String {
        match self.ty {
            Some(ty @ Entity { symbol: Symbol::Type(id), .. }) => full_name(ty.model(), id),
            _ => Qualify::Source.name(&self.namespace),
        }
    }

    /// The part of the type that gets the member: that in the file which was asked for, or else
    /// that in a file of the type's name.
    pub fn holder(&self) -> Option<Declaration<'s>> {
        let ty = self.ty?;
        let mut parts = Declaration::all_of(ty);
        parts.retain(|it| {
            !it.document.is_markup()
                && self.file.as_ref().is_none_or(|file| *file == it.document.original.path)
        });
        parts.into_iter().min_by_key(|it| !is_named(&it.document.original.path, ty.name()))
    }
}

fn is_named(file: &Path, name: &str) -> bool {
    file.file_stem().is_some_and(|stem| stem == name)
}

/// Whether a file goes with another, as `Main.Designer.cs` and `Main.xaml` do with `Main.cs` and
/// `Main.xaml.cs`.
fn is_companion(file: &Path, main: &Path) -> bool {
    file == main.with_extension("Designer.cs") || file == main.with_extension("")
}

fn checked_namespace(written: &str) -> Result<String, AnalysisError> {
    let parts: Vec<_> =
        written.split('.').map(|part| part.strip_prefix('@').unwrap_or(part)).collect();
    if parts
        .iter()
        .all(|part| part.starts_with(is_identifier_start) && part.chars().all(is_identifier_part))
    {
        return Ok(parts.join("."));
    }
    Err(AnalysisError::new(
        ErrorKind::InvalidName,
        format!("`{written}` is not the name of a namespace"),
    ))
}

fn check_holder(entity: Entity, ty: Entity) -> Result<sharpsight_semantic::TypeId, EditError> {
    let (model, name) = (entity.model(), ty.short_name());
    let reason = match ty.symbol {
        Symbol::Type(_) if ty.assembly().is_some() => {
            format!("{name} is not in the solution's source")
        }
        Symbol::Type(id) => match model.type_def(id) {
            def if matches!(def.kind, TypeKind::Enum | TypeKind::Delegate) => {
                format!("the {} {name} cannot hold it", ty.kind())
            }
            def if !def.type_params.is_empty() => {
                format!("{name} is generic, so each use would need type arguments")
            }
            _ if ty.is_within(&EntitySet::of(entity)) => {
                format!("{name} is a part of what would move")
            }
            _ if entity
                .containing_type()
                .is_some_and(|own| EntitySet::of(ty).contains(model, own.symbol)) =>
            {
                format!("it is in {name} already")
            }
            _ => return Ok(id),
        },
        _ => format!("{name} is not a type"),
    };
    Err(refusal_of(entity, reason))
}

/// The path that `toFile` means. In a folder, the file has the type's name.
fn file_for(entity: Entity, written: &str) -> Result<PathBuf, AnalysisError> {
    let (disk, readings) = (entity.snapshot.disk(), entity.snapshot.candidate_paths(written));
    let known = readings.iter().find(|it| disk.kind(it).is_some());
    match known.or(readings.first()) {
        Some(folder) if written.ends_with(['/', '\\']) || disk.is_dir(folder) => {
            Ok(folder.join(format!("{}.cs", entity.name())))
        }
        Some(file) if path::has_extension(file, "cs") => Ok(file.clone()),
        _ => Err(AnalysisError::new(
            ErrorKind::FileNotFound,
            format!("{written} is neither a .cs file nor a folder that ends in /"),
        )),
    }
}

impl<'s> Piece<'s> {
    /// The class of a Razor component or of XAML keeps its file, which says its namespace.
    fn of_component(
        reader: &Reader<'s>,
        declaration: Declaration<'s>,
        target: &Target,
    ) -> Result<Self, EditError> {
        let document = &declaration.document;
        let file = &document.original;
        let has_namespace =
            ["razor", "xaml", "axaml"].iter().any(|it| path::has_extension(&file.path, it));
        if !has_namespace || target.file.is_some() || target.ty.is_some() {
            let reason = "markup declares it, so its file stays: only a component or a XAML class can get another `namespace`";
            return Err(document.refusal(declaration.name_at, reason));
        }
        let (part, home) =
            (file.part(Span::new(0, file.text.len() as u32)), Home::Own(file.path.clone()));
        let reading = reader.read(reader.snapshot.source(document.file))?;
        let compilations = reading.source.compilations.clone();
        Ok(Self { declaration, reading, part, is_alone: true, home, compilations })
    }

    /// The first is the part that `selector` points at, or else that in a file of the type's name.
    pub fn all_of(
        reader: &Reader<'s>,
        entity: Entity<'s>,
        selector: &str,
        namespace: &str,
        target: &Target<'s>,
    ) -> Result<Vec<Self>, EditError> {
        let snapshot = reader.snapshot;
        let mut declarations = Declaration::all_of(entity);
        declarations.sort_by_key(|it| {
            let file = &it.document.original.path;
            let is_selected =
                selector.contains(&format!("{}:", file.file_name().unwrap_or_default().display()));
            (!is_selected, it.is_whole_markup(), !is_named(file, entity.name()))
        });
        let mut pieces: Vec<Self> = Vec::new();
        for declaration in declarations {
            // To another file of its project, one part of a partial type can go by itself.
            if let Some(first) = pieces.first()
                && entity.containing_type().is_none()
                && target.ty.is_none()
                && target.namespace == namespace
                && first.compilations == first.reading.source.compilations
                && !is_companion(&declaration.document.original.path, &first.part.file.path)
            {
                continue;
            }
            let (document, node) = (&declaration.document, declaration.node());
            let refusal = |reason: &str| document.refusal(declaration.name_at, reason);
            if declaration.is_whole_markup() {
                pieces.push(Self::of_component(reader, declaration, target)?);
                continue;
            }
            declaration.check_parsed()?;
            if matches!(node.shape(), Shape::Field { declarators, .. } if declarators.len() > 1) {
                return Err(refusal("it shares its declaration with other fields"));
            }
            let part = extent::with_comments(document, node)?;
            let source = snapshot.source(document.file);
            let is_top_level = entity.containing_type().is_none();
            let is_alone = is_top_level && extent::is_emptied(document, &[part.span]);
            let can_stay = is_alone && namespaces_in(document.tree.root()).len() <= 1;

            let wanted = match (target.holder(), &target.file, pieces.first()) {
                (Some(holder), ..) => holder.document.original.path.clone(),
                _ if target.ty.is_some() => {
                    return Err(refusal("the other type has no part in C# there to take it"));
                }
                (_, Some(file), None) => file.clone(),
                // The other parts of a partial type keep their files' names.
                (_, Some(file), Some(_)) if can_stay => {
                    file.with_file_name(source.path.file_name().unwrap_or_default())
                }
                _ if can_stay => source.path.clone(),
                (_, _, Some(first)) => {
                    // Each branch of an `#if` may declare it once.
                    let is_namesake = first.part.file.path == source.path;
                    let stem = source.path.file_stem().unwrap_or_default().to_string_lossy();
                    let own =
                        first.home.path().with_file_name(format!("{}.{stem}.cs", entity.name()));
                    if is_namesake { first.home.path().to_owned() } else { own }
                }
                _ if is_top_level && target.namespace == namespace => source.path.clone(),
                _ => free_file(entity, source, &target.namespace).ok_or_else(|| {
                    refusal(
                        "its file has other code, and the file of its name is taken: give toFile",
                    )
                })?,
            };
            let home = match source_at(snapshot, &wanted) {
                _ if wanted == source.path && target.ty.is_none() && can_stay => Home::Own(wanted),
                _ if wanted == source.path
                    && is_top_level
                    && target.ty.is_none()
                    && target.namespace == namespace =>
                {
                    return Err(refusal("it is there already"));
                }
                Some(existing) => Home::Existing(existing),
                None if snapshot.disk().kind(&wanted).is_some() => {
                    return Err(refusal(&format!(
                        "{} exists, and no project compiles it",
                        snapshot.relative(&wanted)
                    )));
                }
                None if can_stay => Home::Own(wanted),
                None => Home::New(wanted),
            };
            if pieces
                .iter()
                .any(|it| it.home.path() == home.path() && !matches!(home, Home::Existing(_)))
            {
                return Err(refusal("it is declared more than once for that file"));
            }
            let compilations = compilations_at(snapshot, source, &home).ok_or_else(|| {
                refusal(&format!("{} is in no project's folder", snapshot.relative(home.path())))
            })?;
            let reading = reader.read(source)?;
            pieces.push(Self { declaration, reading, part, is_alone, home, compilations });
        }
        Ok(pieces)
    }
}

/// A file for a type that leaves one which it shares: beside that, or in the namespace's folder.
fn free_file(entity: Entity, source: &SourceFile, namespace: &str) -> Option<PathBuf> {
    let (snapshot, compilation) = (entity.snapshot, *source.compilations.first()?);
    let name = format!("{}.cs", entity.name());
    let root = inputs_of(snapshot, compilation).root_namespace.as_str();
    let inner = if encloses(root, namespace) { &namespace[root.len()..] } else { namespace };
    let mut folder = project_of(snapshot, compilation).folder.clone();
    folder.extend(inner.split('.').filter(|part| !part.is_empty()));
    let files = [source.path.with_file_name(&name), folder.join(&name)];
    files.into_iter().find(|file| snapshot.disk().kind(file).is_none())
}

/// A file belongs to the project whose folder is nearest around it.
fn compilations_at(
    snapshot: &Snapshot,
    source: &SourceFile,
    home: &Home,
) -> Option<Vec<CompilationId>> {
    if let Home::Existing(existing) = home {
        return Some(existing.compilations.clone());
    }
    let folder_of = |file: &Path| {
        let folders = snapshot.solution().projects.iter().map(|project| project.folder.as_path());
        folders
            .filter(|folder| file.starts_with(folder))
            .max_by_key(|folder| folder.as_os_str().len())
    };
    let folder = folder_of(home.path());
    if folder == folder_of(&source.path) {
        return Some(source.compilations.clone());
    }
    // The folder of a shared project is known by the files in it.
    if folder.is_none() {
        let is_near = |it: &&SourceFile| {
            it.is_written_csharp()
                && it.path.parent().is_some_and(|own| home.path().starts_with(own))
        };
        return snapshot.files().iter().find(is_near).map(|it| it.compilations.clone());
    }
    let projects = snapshot.solution().projects.iter();
    let holders = projects.filter(|it| folder.is_some_and(|folder| it.folder == folder));
    let mut found: Vec<_> = holders.flat_map(compilations_of).collect();
    found.sort();
    (!found.is_empty()).then_some(found)
}
