//! Asks any question through the library's job layer, with Python's keywords as its options.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use leapgrid_io::Dialect;
use leapgrid_io::files::Disk;
use leapgrid_io::internal::{Ask, OptionSpec, Purpose, Value, ValueKind};
use leapgrid_io::study::Study;
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyString};

use crate::arguments::{self, Any};
use crate::frontend::Listener;
use crate::reply::Reply;
use crate::results::exception;
use crate::worker::{self, Threads};

/// A keyword as the caller wrote it, the key of its option, and its value.
pub type Term<'py> = (String, String, Any<'py>);

fn question_named(name: &str) -> PyResult<Ask> {
    Ask::new(name).ok_or_else(|| PyValueError::new_err(format!("there is no question {name}")))
}

/// A question's options by key: the kind of their values, how those repeat, and whether the
/// option says how a file is read.
#[pyfunction]
pub fn options_of(question: &str) -> PyResult<HashMap<&'static str, (String, String, bool)>> {
    let options = question_named(question)?.question().options().iter();
    let described = |option: &OptionSpec| {
        let kind = match option.kind {
            ValueKind::Choice(_) => ValueKind::Text,
            kind => kind,
        };
        (option.key, (format!("{kind:?}"), format!("{:?}", option.repeats), option.is_for_reading))
    };
    Ok(options.filter(|option| option.refusal.is_none()).map(described).collect())
}

/// Asks `question` of `study`, or of the map that the terms name.
pub fn ask(
    py: Python,
    study: Option<&Study>,
    question: &str,
    terms: Vec<Term>,
    purpose: &str,
) -> PyResult<Reply> {
    let purpose = match purpose {
        "print" => Purpose::Print,
        "picture" => Purpose::Picture,
        _ => Purpose::Arrays,
    };
    let mut ask = question_named(question)?;
    let has = |wanted: &str| terms.iter().any(|(_, key, _)| key == wanted);
    let mut threads = match (study, question) {
        (None, _) => Threads::Pool,
        _ if purpose == Purpose::Picture => Threads::Pool,
        (Some(study), "route") if has("queries") && has("avoid") => Threads::for_map(study),
        (Some(_), "route") if has("queries") => Threads::Pool,
        (Some(_), "route" | "min-range" | "min-guard" | "terrain") => Threads::Caller,
        (Some(study), "check" | "field" | "regions") => Threads::for_map(study),
        _ => Threads::Pool,
    };
    for (name, key, given) in terms {
        let option = ask.question().option(&key);
        let option =
            option.ok_or_else(|| PyTypeError::new_err(format!("{question} takes no {name}")))?;
        let value = value_of(&given, &name, option.kind, study)?;
        if names_a_file(&value) {
            threads = Threads::Pool;
        }
        ask.give(option, value, Some(name));
    }
    worker::run_warning(py, threads, |watch, warn| {
        let mut listener = Listener::new(watch, Dialect::Python, warn);
        let reply = ask.answer(study, purpose, Arc::new(Disk::new()), &mut listener)?;
        let inputs = study.filter(|_| purpose == Purpose::Picture).map(|study| study.map().files());
        Ok(Reply {
            reply,
            warnings: listener.transcript.warnings(),
            threads,
            inputs: inputs.unwrap_or_default().to_vec(),
        })
    })
}

/// Files are read and written on all cores, so that work needs a pool.
fn names_a_file(value: &Value) -> bool {
    match value {
        Value::Word(_) => true,
        Value::Text(text) => {
            text.trim_start().get(..5).is_some_and(|start| start.eq_ignore_ascii_case("file:"))
        }
        Value::List(items) => items.iter().any(names_a_file),
        _ => false,
    }
}

/// The library's form of a value whose type the Python half has checked.
fn value_of(given: &Any, name: &str, kind: ValueKind, study: Option<&Study>) -> PyResult<Value> {
    if let Ok(list) = given.cast::<PyList>() {
        let items = list.iter().map(|item| value_of(&item, name, kind, study));
        return items.collect::<PyResult<_>>().map(Value::List);
    }
    if matches!(kind, ValueKind::Input | ValueKind::Output) {
        return Ok(Value::Word(given.extract::<PathBuf>()?.into()));
    }
    if let Ok(text) = given.cast::<PyString>() {
        return Ok(Value::Text(text.to_str()?.to_owned()));
    }
    if let Ok(is_on) = given.cast::<PyBool>() {
        return Ok(Value::Bool(is_on.is_true()));
    }
    let is_number = given.is_instance_of::<PyFloat>() || given.is_instance_of::<PyInt>();
    if is_number {
        return Ok(match kind {
            ValueKind::Length | ValueKind::Guard => Value::Cells(given.extract()?),
            _ => Value::Number(given.str()?.to_string()),
        });
    }
    let no_map = || PyTypeError::new_err(format!("{name} must be a string until the map is read"));
    let map = study.ok_or_else(no_map)?.map();
    Ok(match (kind, given.extract::<PyReadonlyArray2<u32>>()) {
        (ValueKind::Queries, _) => {
            let names = if name == "pairs" { [name; 2] } else { ["starts", "goals"] };
            Value::Pairs(Arc::new(arguments::pairs(map, given.extract()?, names)?))
        }
        (ValueKind::Reals, _) => {
            let reals =
                leapgrid::memory::copy(given.extract::<PyReadonlyArray1<f64>>()?.as_slice()?);
            Value::Reals(Arc::new(reals.map_err(exception)?))
        }
        (ValueKind::Habitat, Ok(numbers)) => Value::Habitat(
            arguments::numbered(numbers.as_slice()?, map.terrain().cols()).map_err(exception)?,
        ),
        _ => Value::Place(arguments::place(map, given, name)?),
    })
}
