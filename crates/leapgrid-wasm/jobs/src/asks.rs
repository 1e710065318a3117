//! An ask as JSON: `{question, map, settings}`. Each setting is a flag's name and then its words, as
//! on a command line.

use leapgrid_io::internal::{Ask, Repeats, Value};
use serde_json::{Value as Json, json};
use wasm_bindgen::JsError;

pub fn parse(text: &str) -> Result<Ask, JsError> {
    let json: Json = serde_json::from_str(text)?;
    let name = json["question"].as_str().unwrap_or_default();
    let ask = Ask::new(name);
    let mut ask = ask.ok_or_else(|| JsError::new(&format!("there is no question `{name}`")))?;
    let mut settings: Vec<Vec<String>> = serde_json::from_value(json["settings"].clone())?;
    settings.push(vec!["map".to_owned(), serde_json::from_value(json["map"].clone())?]);
    for (key, words) in settings.iter().filter_map(|setting| setting.split_first()) {
        let option = ask.question().option(&key.replace('-', "_"));
        let option = option.ok_or_else(|| JsError::new(&format!("{name} takes no `{key}`")))?;
        let word = |word: &String| Value::Word(word.into());
        let value = match words {
            [] => Value::Bool(true),
            [one] => word(one),
            pair => Value::List(pair.iter().map(word).collect()),
        };
        ask.give(option, value, Some(option.name()));
    }
    Ok(ask)
}

/// The ask that a job resolved to, in the form that [`parse`] reads.
pub fn to_json(ask: &Ask) -> Json {
    let mut map = Vec::new();
    let mut settings = Vec::new();
    for (option, value) in ask.given().filter_map(|(key, v)| Some((ask.question().option(key)?, v)))
    {
        let uses = match (option.repeats, value) {
            (Repeats::Singly, Value::List(items)) => {
                // A list within the list is a guard's place and radius.
                items.iter().map(|item| vec![words(item).join("@")]).collect()
            }
            (Repeats::InPairs, _) => words(value).chunks(2).map(<[String]>::to_vec).collect(),
            _ => vec![words(value)],
        };
        match option.key {
            "map" => map = words(value),
            // Each of its pairs is the name of a flag, and that flag's value.
            "legend" => settings.extend(uses),
            _ => {
                settings.extend(uses.into_iter().map(|words| [vec![option.name()], words].concat()))
            }
        }
    }
    json!({"question": ask.question().name(), "map": map.first(), "settings": settings})
}

fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Word(word) => vec![word.to_string_lossy().into_owned()],
        Value::Text(text) | Value::Number(text) => vec![text.clone()],
        Value::List(items) => items.iter().flat_map(words).collect(),
        _ => Vec::new(),
    }
}
