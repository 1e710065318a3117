//! Phrases for the output that people read.

use std::fmt::Display;

use leapgrid::Reason;

/// Such as `1 move` and `2 patches`.
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    let ending = match noun {
        _ if number == "1" => "",
        "patch" => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

pub fn reason(reason: Reason) -> String {
    let meaning = match reason {
        Reason::StartBlocked => "no cell of the start can be stood on",
        Reason::GoalBlocked => "no cell of the goal can be stood on",
        Reason::Guarded => "there is one without the guards",
        _ => "no moves join the start to the goal",
    };
    format!("{meaning} ({})", reason.as_str())
}

/// A length in cells and, if the cell size is known, in metres. Either can be given back.
pub fn exact_length(cells: f64, cell_size: Option<f64>) -> String {
    cell_size.map_or(cells.to_string(), |size| format!("{cells} ({}m)", cells * size))
}

/// A length for a picture.
pub fn rough_length(cells: f64, cell_size: Option<f64>) -> String {
    cell_size.map_or(rounded(cells), |size| format!("{} m", rounded(cells * size)))
}

/// An area in cells and, if the cell size is known, on the ground.
pub fn area(cells: f64, cell_size: Option<f64>) -> String {
    let in_cells = count(rounded(cells), "cell");
    match cell_size.map(|size| cells * size * size) {
        None => in_cells,
        Some(area) if area < 1e6 => format!("{in_cells} ({} m²)", rounded(area)),
        Some(area) => format!("{in_cells} ({} km²)", rounded(area / 1e6)),
    }
}

/// A number to three decimals at most.
pub fn rounded(number: f64) -> String {
    format!("{number:.3}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
