use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use leapgrid::{Cell, Rules, Scene};
use leapgrid_io::Error;
use leapgrid_io::contest::{ContestOptions, Maze, Mazes, Swamp, SwampQuery};
use leapgrid_io::picture::MapView;

use crate::outcome::Outcome;
use crate::{Console, Exit};

/// `--explain` draws no map with more rows or columns than this.
const LONGEST_DRAWN_SIDE: usize = 200;

const EXAMPLES: &str = "\
Examples:
  leapgrid judge maze examples/maze.txt
  leapgrid judge swamp --explain < examples/swamp.txt
  leapgrid judge swamp --strict examples/swamp.txt";

/// Solve one of two contest problems
///
/// Standard output holds the answers and nothing else. The exit code is 0 whatever the verdicts.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The problem
    problem: Problem,

    /// The input; standard input if it is left out or is -
    file: Option<PathBuf>,

    /// Accept only the contest's exact format and limits
    #[arg(long)]
    strict: bool,

    /// Also draw each map with its zone and route, on standard error
    #[arg(long)]
    explain: bool,

    /// Threads to work on [default: one a core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Problem {
    /// Magical Protection: can V walk to H without passing next to D?
    Maze,
    /// Do or Do Not, There is no Try: the fewest jumps between stones
    Swamp,
}

pub fn run(args: &Args, console: &mut Console) -> Result<Exit> {
    let file = args.file.as_ref().filter(|path| path.as_os_str() != "-");
    let name = file.map_or("standard input".into(), |path| path.display().to_string());
    let interactive = file.is_none() && io::stdin().is_terminal();
    let options = ContestOptions::default().strict(args.strict).interactive(interactive);
    let mut judge = Judge { console, name, options, interactive, explain: args.explain };
    let input: Box<dyn BufRead> = match file {
        Some(path) => Box::new(BufReader::new(File::open(path).map_err(|e| judge.fault(e))?)),
        None => Box::new(io::stdin().lock()),
    };
    match args.problem {
        Problem::Maze => judge.mazes(input),
        Problem::Swamp => judge.swamp(input),
    }?;
    Ok(Exit::Answered)
}

struct Judge<'a> {
    console: &'a mut Console,
    name: String,
    options: ContestOptions,
    interactive: bool,
    explain: bool,
}

impl Judge<'_> {
    fn fault(&self, error: impl Into<Error>) -> Error {
        error.into().in_file(&self.name)
    }

    fn warn(&mut self, line: usize, message: &str) {
        self.console.warn(format_args!("{}: line {line}: {message}", self.name));
    }

    fn answer(&mut self, verdict: &str) -> io::Result<()> {
        writeln!(self.console, "{verdict}")?;
        if self.interactive { self.console.flush() } else { Ok(()) }
    }

    fn mazes(&mut self, input: impl BufRead) -> Result<()> {
        for maze in Mazes::new(input, self.options) {
            let maze = maze.map_err(|error| self.fault(error))?;
            let route = maze.route()?;
            self.answer(Maze::verdict(route.is_some()))?;
            if self.explain {
                let (from, to) = (maze.start().into(), maze.goal().into());
                let outcome = Outcome::new(route, maze.scene(), (&from, &to), maze.reach(), true)?;
                let view = MapView::new(maze.terrain()).scene(maze.scene()).guards(maze.guard());
                let drawing = outcome.show(view.start(from).goal(to)).to_text(true);
                self.console.aside(&format!(
                    "line {}: {}\n{drawing}\n",
                    maze.line(),
                    outcome.headline()
                ));
            }
        }
        Ok(())
    }

    fn swamp(&mut self, input: impl BufRead) -> Result<()> {
        let (swamp, mut queries) = Swamp::read(input, self.options).map_err(|e| self.fault(e))?;
        let search = swamp.terrain().search(swamp.reach());
        let batch_size = if self.interactive { 1 } else { usize::MAX };
        loop {
            let mut batch = Vec::new();
            let read = queries.by_ref().take(batch_size).try_for_each(|q| q.map(|q| batch.push(q)));
            let pairs: Vec<_> = batch.iter().map(|query| (query.start(), query.goal())).collect();
            for (query, moves) in batch.iter().zip(search.batch_moves(&pairs)?) {
                self.warn_of_gaps(&swamp, query);
                self.answer(&Swamp::verdict(moves))?;
                if self.explain {
                    self.explain_query(&swamp, query)?;
                }
            }
            read.map_err(|error| self.fault(error))?;
            if batch.len() < batch_size {
                break;
            }
        }
        if let Some(line) = queries.ignored_line() {
            self.warn(line, "what follows -1 -1 is ignored");
        }
        Ok(())
    }

    fn warn_of_gaps(&mut self, swamp: &Swamp, query: &SwampQuery) {
        let ends = [("start", query.start()), ("goal", query.goal())];
        if let Some((end, cell)) = ends.iter().find(|end| !swamp.terrain().ground().contains(end.1))
        {
            let (row, col) = (cell.row + 1, cell.col + 1);
            self.warn(query.line(), &format!("the {end}, row {row} column {col}, is on a gap"));
        }
    }

    fn explain_query(&mut self, swamp: &Swamp, query: &SwampQuery) -> Result<()> {
        let (terrain, reach) = (swamp.terrain(), swamp.reach());
        let (from, to) = (query.start().into(), query.goal().into());
        let drawn = terrain.rows().max(terrain.cols()) <= LONGEST_DRAWN_SIDE;
        let route = terrain.search(reach).route(&from, &to)?;
        let scene = Scene::new(terrain.clone(), Rules::new())?;
        let outcome = Outcome::new(route, &scene, (&from, &to), reach, drawn)?;

        let mut text = format!("line {}: {}", query.line(), outcome.headline());
        if let Outcome::Route(route) = &outcome {
            let position = |cell: &Cell| format!("({} {})", cell.row + 1, cell.col + 1);
            text +=
                &format!(": {}", route.path().iter().map(position).collect::<Vec<_>>().join(" "));
        }
        if drawn {
            text += "\n";
            text += &outcome.show(MapView::new(terrain).start(from).goal(to)).to_text(true);
        }
        self.console.aside(&(text + "\n"));
        Ok(())
    }
}
