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
