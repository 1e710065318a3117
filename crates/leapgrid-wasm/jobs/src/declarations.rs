//! The questions and their options as JSON, from which a form can be made.

use leapgrid_io::internal::{Audience, OptionSpec, QUESTIONS, Repeats, ValueKind};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

/// Each question, with the options that the command has for it.
#[wasm_bindgen]
pub fn questions() -> String {
    let is_offered = |option: &&OptionSpec| {
        option.audience == Audience::Command && option.refusal.is_none() && option.key != "map"
    };
    let questions = QUESTIONS.iter().map(|question| {
        json!({
            "name": question.name(),
            "task": question.task(),
            "summary": question.summary(),
            "options": Value::from_iter(question.options().iter().filter(is_offered).map(declared)),
        })
    });
    Value::from_iter(questions).to_string()
}

fn declared(option: &OptionSpec) -> Value {
    let names = |keys: &[&str]| Value::from_iter(keys.iter().map(|key| key.replace('_', "-")));
    let (kind, choices) = match option.kind {
        ValueKind::Choice(choices) => ("choice".to_owned(), choices),
        other => (format!("{other:?}").to_lowercase(), &[][..]),
    };
    json!({
        "name": option.name(),
        "help": option.help(),
        "heading": option.heading,
        "kind": kind,
        "choices": choices,
        "valueNames": Vec::from_iter(option.value_name.split_whitespace()),
        "repeats": option.repeats != Repeats::No,
        "forReading": option.is_for_reading,
        "required": option.is_required,
        "optionalWith": names(option.optional_with),
        "alternatives": names(option.alternatives),
        "needs": option.prerequisite.map(|(key, _)| key.replace('_', "-")),
    })
}
