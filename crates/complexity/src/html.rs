//! A report in one HTML file, with a treemap of the files and a sortable table of the members.

use crate::growth::Factor;
use crate::snapshot::{File, Member, Snapshot};

const MAX_ROWS: usize = 5_000;
const COLUMNS: [&str; 8] =
    ["Member", "Bound", "Cause", "Cognitive", "Cyclomatic", "Nesting", "Lines", "Place"];
/// The least degree that each shade stands for, and its name. Its position is its class in the
/// style sheet.
const SHADES: [(f64, &str); 4] =
    [(0.0, "below linear"), (1.0, "linear"), (2.0, "quadratic"), (3.0, "cubic or worse")];
/// The map is laid out in these proportions, and then given in percent.
const MAP: Rectangle = Rectangle { left: 0.0, top: 0.0, width: 1200.0, height: 420.0 };
/// A tile that is narrower or lower than this percentage of the map shows no name.
const MIN_NAMED_PERCENT: f64 = 4.0;

pub fn html(snapshot: &Snapshot) -> String {
    let ranking = snapshot.ranking();
    let mut rows = String::new();
    for (rank, (_, member)) in ranking.iter().take(MAX_ROWS).enumerate() {
        rows += &row(rank, member);
    }
    let mut legend = String::new();
    for (class, (_, name)) in SHADES.iter().enumerate() {
        legend += &format!(r#" <span class="s{class}">{name}</span>"#);
    }
    let mut not_loaded = String::new();
    for cause in &snapshot.not_loaded {
        not_loaded += &format!("<p><strong>{}</strong></p>\n", escaped(cause));
    }
    format!(
        include_str!("report.html"),
        title = escaped(&snapshot.entry_point),
        not_loaded = not_loaded,
        members = ranking.len(),
        bounded = snapshot.members().filter(|member| !member.big_o.is_unknown).count(),
        legend = legend,
        map = treemap(snapshot),
        shown = ranking.len().min(MAX_ROWS),
        heads = COLUMNS.map(|name| format!("<th><button>{name}</button></th>")).concat(),
        rows = rows,
        style = include_str!("report.css"),
        script = include_str!("report.js"),
    )
}

/// The table sorts a column by its cells' `data-key`, where they have one.
fn row(rank: usize, member: &Member) -> String {
    let mut cells = format!("<td>{}</td>", escaped(&member.account.name));
    let (class, verdict) = (shade(member.growth()), escaped(&member.verdict()));
    cells += &format!(r#"<td data-key="-{rank}" class="s{class}">{verdict}</td>"#);
    cells += &format!("<td>{}</td>", escaped(&member.explanation()));
    for metric in [
        &member.cognitive_complexity,
        &member.cyclomatic_complexity,
        &member.maximum_nesting_depth,
        &member.nloc,
    ] {
        let value = metric.value.unwrap_or(0.0);
        cells += &format!(r#"<td data-key="{value}">{value}</td>"#);
    }
    let at = &member.location;
    format!("<tr>{cells}<td>{}:{}</td></tr>\n", escaped(&at.file_path), at.start_line)
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn shade(growth: Option<Factor>) -> usize {
    SHADES.iter().rposition(|(degree, _)| growth >= Some(Factor::power(*degree))).unwrap_or(0)
}

struct Tile<'a> {
    file: &'a File,
    lines: f64,
}

#[derive(Clone, Copy)]
struct Rectangle {
    left: f64,
    top: f64,
    width: f64,
    height: f64,
}

impl Rectangle {
    /// Cuts across the longer side, so that the first part has a share of the area.
    fn split(self, share: f64) -> (Self, Self) {
        let (mut first, mut second) = (self, self);
        if self.width > self.height {
            first.width *= share;
            second.left += first.width;
            second.width -= first.width;
        } else {
            first.height *= share;
            second.top += first.height;
            second.height -= first.height;
        }
        (first, second)
    }
}

fn treemap(snapshot: &Snapshot) -> String {
    let mut tiles = Vec::new();
    for file in snapshot.projects.iter().flat_map(|project| &project.files) {
        let lines: f64 = file.members.iter().filter_map(|member| member.nloc.value).sum();
        if lines > 0.0 {
            tiles.push(Tile { file, lines });
        }
    }
    tiles.sort_by(|a, b| b.lines.total_cmp(&a.lines));
    let mut map = String::new();
    lay_out(&tiles, MAP, &mut map);
    map
}

/// Halves the tiles by their lines and the area with them, until each tile has its own.
fn lay_out(tiles: &[Tile], area: Rectangle, map: &mut String) {
    match tiles {
        [] => {}
        [only] => *map += &only.html(area),
        _ => {
            let lines_of = |tiles: &[Tile]| tiles.iter().map(|tile| tile.lines).sum::<f64>();
            let total = lines_of(tiles);
            let mut so_far = 0.0;
            let in_first_half = tiles.iter().take_while(|tile| {
                so_far += tile.lines;
                so_far <= total / 2.0
            });
            let (first, second) = tiles.split_at(in_first_half.count().clamp(1, tiles.len() - 1));
            let (first_area, second_area) = area.split(lines_of(first) / total);
            lay_out(first, first_area, map);
            lay_out(second, second_area, map);
        }
    }
}

impl Tile<'_> {
    fn html(&self, area: Rectangle) -> String {
        let Self { file, lines } = self;
        let Some(worst) = file.members.iter().max_by_key(|member| member.growth()) else {
            return String::new();
        };
        let (left, width) = (area.left / MAP.width * 100.0, area.width / MAP.width * 100.0);
        let (top, height) = (area.top / MAP.height * 100.0, area.height / MAP.height * 100.0);
        let style = format!("left:{left:.2}%;top:{top:.2}%;width:{width:.2}%;height:{height:.2}%");
        let has_room = width > MIN_NAMED_PERCENT && height > MIN_NAMED_PERCENT;
        let name = if has_room { file.path.rsplit('/').next().unwrap_or_default() } else { "" };
        let (member, verdict) = (&worst.display_name, worst.verdict());
        let title = format!("{}: {lines} lines; worst is {member}, {verdict}", file.path);
        format!(
            r#"<div class="s{}" style="{style}" title="{}" data-file="{}">{}</div>"#,
            shade(worst.growth()),
            escaped(&title),
            escaped(&file.path),
            escaped(name)
        )
    }
}
