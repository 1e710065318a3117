//! A ranking as JSON and as text.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::frontend::Frontend;
use super::json::Object;
use super::question::Report;
use crate::Result;
use crate::study::{Answer, Fate, Indices, Outcome, Ranking};
use crate::wording::{count, excerpt, printable, rounded};

/// How many of the best cores and candidates the text lists.
const LISTED: usize = 5;

impl Report for Answer<Ranking> {
    fn json(&self, out: &mut dyn Frontend) -> Result<()> {
        self.indices().try_for_each(|at| {
            Object::line(out, |object| {
                object.distance("dispersal", Some(at.dispersal()), self.study())?;
                object.key("cores", self.cores().count())?;
                object.key("links", at.links().len())?;
                totals(self, at).into_iter().try_for_each(|(key, value)| object.key(key, value))?;
                let scenarios =
                    Vec::from_iter(at.scenarios().iter().map(|each| scenario(self, each)));
                object.key_if_any("scenarios", Some(scenarios).filter(|all| !all.is_empty()))?;
                object.key_if_any("picked", self.has_picks().then(|| picked(self, at)))
            })
        })
    }

    fn text(&self, out: &mut dyn Frontend) -> Result<()> {
        writeln!(out, "{} of {}", count(self.cores().count(), "core"), self.area())?;
        for at in self.indices() {
            writeln!(
                out,
                "\ndispersal {}: {}",
                at.dispersal_given(),
                count(at.links().len(), "link")
            )?;
            writeln!(out, "PC: {}\nIIC: {}", figure(at.pc(), 6), figure(at.iic(), 6))?;
            writeln!(out, "ECA: {}", eca(self, at))?;
            write_cores(self, at, out)?;
            at.scenarios().iter().try_for_each(|outcome| write_scenario(self, outcome, out))?;
            write_gains(self, at, out)?;
            write_picks(self, at, out)?;
        }
        Ok(())
    }

    fn is_table(&self) -> bool {
        self.indices().len() > 1
    }
}

fn totals(ranking: &Ranking, at: &Indices) -> Vec<(&'static str, Value)> {
    let mut totals =
        vec![("pc", at.pc().into()), ("iic", at.iic().into()), ("eca", at.eca().cells().into())];
    totals.extend(at.eca().square_metres().map(|area| ("eca_m2", area.into())));
    totals.extend(ranking.within().map(|_| ("eca_percent", at.eca_percent().into())));
    totals
}

fn scenario(ranking: &Ranking, outcome: &Outcome) -> Value {
    let mut object = json!({"name": outcome.name(), "cores": outcome.cores().count()});
    totals(ranking, outcome.indices()).into_iter().for_each(|(key, value)| object[key] = value);
    object["eca_change"] = outcome.eca_change().into();
    object["area_change"] = outcome.area_change().into();
    object
}

fn picked(ranking: &Ranking, at: &Indices) -> Value {
    Value::from_iter(at.picked().iter().map(|pick| {
        let name = ranking.candidate_name(pick.candidate()).map(Value::from);
        let mut object =
            json!({"candidate": name.unwrap_or(pick.candidate().into()), "dpc": pick.dpc()});
        if let Some(spent) = pick.spent() {
            object["spent"] = spent.into();
        }
        object
    }))
}

fn eca(ranking: &Ranking, at: &Indices) -> String {
    match at.eca_percent() {
        None => rounded(at.eca().cells()),
        Some(percent) if ranking.within().is_some() => {
            format!("{}, {}% of the study area", at.eca(), figure(percent, 4))
        }
        Some(_) => at.eca().to_string(),
    }
}

fn shown(name: Option<&str>, number: u32) -> String {
    name.map_or_else(|| number.to_string(), |name| printable(&excerpt(name)).into_owned())
}

/// Writes a table whose columns are aligned on the right, unless it has no rows. Each head comes
/// with the least width of its column.
fn write_table(
    heads: &[(&str, usize)],
    rows: Vec<Vec<String>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let longest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths = Vec::from_iter(
        heads.iter().enumerate().map(|(nth, head)| longest(nth).unwrap_or(0).max(head.1)),
    );
    let heads = Vec::from_iter(heads.iter().map(|head| head.0.to_owned()));
    for row in [&heads].into_iter().filter(|_| !rows.is_empty()).chain(&rows) {
        let cells = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}"));
        writeln!(out, "{}", Vec::from_iter(cells).join(" "))?;
    }
    Ok(())
}

fn write_cores(ranking: &Ranking, at: &Indices, out: &mut dyn Write) -> io::Result<()> {
    let cores = ranking.cores();
    let all = cores.numbers().iter().zip(cores.regions().iter()).zip(at.percents()).enumerate();
    let rows = best(all, |row| row.1.1).into_iter().map(|(position, ((&number, core), _))| {
        let [first, second] = match at.importance().get(position) {
            Some(worth) => [worth.dpc(), worth.dpc_connector()],
            None => [at.ranks().dpc_intra()[position], at.ranks().dpc_flux()[position]],
        };
        vec![
            shown(ranking.core_name(number), number),
            core.cells().to_string(),
            format!("{first:.2}"),
            format!("{second:.2}"),
        ]
    });
    let [first, second] =
        if at.has_removals() { ["dPC %", "as connector %"] } else { ["intra %", "flux %"] };
    write_table(&[("core", 10), ("cells", 10), (first, 8), (second, 15)], rows.collect(), out)
}

fn write_scenario(ranking: &Ranking, outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let tally = |fate: Fate| {
        let cores = outcome.fates().filter(|&own| own == fate).count();
        (cores > 0).then(|| format!("{cores} {}", fate.as_str()))
    };
    let fates = Vec::from_iter(Fate::ALL.into_iter().filter_map(tally));
    let cores = count(outcome.cores().count(), "core");
    writeln!(out, "scenario {}: {cores} ({})", printable(outcome.name()), fates.join(", "))?;
    write!(out, "  ECA: {}", eca(ranking, outcome.indices()))?;
    if let Some((eca, area)) = outcome.eca_change().zip(outcome.area_change()) {
        let measure = if outcome.indices().eca_percent().is_some() { "area" } else { "weight" };
        write!(out, ", {eca:+.2}% for {area:+.2}% of {measure}")?;
    }
    writeln!(out)
}

fn write_gains(ranking: &Ranking, at: &Indices, out: &mut dyn Write) -> io::Result<()> {
    let rows = best(at.gains().iter(), |gain| gain.dpc()).into_iter().map(|gain| {
        let name = shown(ranking.candidate_name(gain.candidate()), gain.candidate());
        vec![name, gain.cells().to_string(), figure(gain.dpc(), 3)]
    });
    write_table(&[("candidate", 10), ("cells", 10), ("gain %", 8)], rows.collect(), out)
}

fn write_picks(ranking: &Ranking, at: &Indices, out: &mut dyn Write) -> io::Result<()> {
    if ranking.has_picks() && at.picked().is_empty() {
        return writeln!(out, "no candidate is picked");
    }
    let rows = at.picked().iter().enumerate().map(|(nth, pick)| {
        let name = shown(ranking.candidate_name(pick.candidate()), pick.candidate());
        let row = [(nth + 1).to_string(), name, figure(pick.dpc(), 3)];
        row.into_iter().chain(pick.spent().map(rounded)).collect()
    });
    let has_prices = at.picked().iter().any(|pick| pick.spent().is_some());
    let heads = [("pick", 10), ("candidate", 10), ("so far %", 9), ("spent", 10)];
    write_table(&heads[..if has_prices { 4 } else { 3 }], rows.collect(), out)
}

/// The few with the highest scores, of which ties keep their order.
fn best<T>(all: impl Iterator<Item = T>, score: impl Fn(&T) -> f64) -> Vec<T> {
    let mut best = Vec::new();
    for item in all {
        best.insert(best.partition_point(|kept| score(kept) >= score(&item)), item);
        best.truncate(LISTED);
    }
    best
}

/// A number with at least so many significant digits.
fn figure(number: f64, digits: isize) -> String {
    let decimals =
        if number != 0.0 { digits - 1 - number.abs().log10().floor() as isize } else { 0 };
    format!("{number:.*}", decimals.max(0) as usize)
}
