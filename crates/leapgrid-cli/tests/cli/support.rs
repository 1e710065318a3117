//! Runs the command in a folder of its own, which holds a copy of `examples/`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_leapgrid");

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The files in `folder` with this extension, sorted.
pub fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|e| e == extension)).collect();
    files.sort();
    assert!(!files.is_empty(), "no .{extension} files in {}", folder.display());
    files
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        for name in ["examples", "examples/manor", "examples/tiles"] {
            fs::create_dir(folder.path(name)).unwrap();
            for entry in fs::read_dir(repository().join(name)).unwrap().map(Result::unwrap) {
                if entry.path().is_file() {
                    fs::copy(entry.path(), folder.path(name).join(entry.file_name())).unwrap();
                }
            }
        }
        folder
    }

    /// A folder that also holds `map.txt`, whose rows are split at spaces.
    pub fn with_map(rows: &str) -> Self {
        Self::new().with("map.txt", rows.replace(' ', "\n") + "\n")
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names of its files, hidden ones too, apart from the examples.
    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.filter(|name| name != "examples").collect();
        names.sort();
        names
    }

    /// A program to be run here, with `leapgrid` on its path and no setting for colour.
    pub fn program(&self, program: &str) -> Command {
        let mut paths = vec![Path::new(BINARY).parent().unwrap().to_owned()];
        paths.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("PATH", std::env::join_paths(paths).unwrap());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    /// `leapgrid` with these arguments, split as a shell would.
    pub fn command(&self, args: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shlex::split(args).unwrap());
        command
    }

    pub fn run(&self, args: &str) -> Run {
        self.feed(args, "")
    }

    pub fn feed(&self, args: &str, stdin: impl AsRef<[u8]>) -> Run {
        Run::of(self.command(args), stdin.as_ref())
    }

    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Run {
        let mut command = self.program("sh");
        command.args(["-c", script]);
        Run::of(command, b"")
    }
}

#[derive(Debug)]
pub struct Run {
    #[expect(dead_code, reason = "shown when an assertion fails")]
    command: String,
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(mut command: Command, stdin: &[u8]) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // The command may stop before it has read everything.
            scope.spawn(move || pipe.write_all(stdin).ok());
            child.wait_with_output().unwrap()
        });
        Self {
            command: format!("{:?}", command.get_args()),
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Standard output, after checking the exit code.
    #[track_caller]
    pub fn exits(&self, code: i32) -> &str {
        assert_eq!(self.code, Some(code), "{self:#?}");
        &self.stdout
    }

    /// Standard output, after checking for exit 0 and no warning.
    #[track_caller]
    pub fn quiet(&self) -> &str {
        assert_eq!(self.stderr, "", "{self:#?}");
        self.exits(0)
    }

    #[track_caller]
    pub fn json(&self, code: i32) -> Value {
        serde_json::from_str(self.exits(code)).unwrap()
    }

    #[track_caller]
    pub fn json_lines(&self) -> Vec<Value> {
        self.exits(0).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn warns(&self, words: &str) -> &Self {
        let found = self.stderr.lines().any(|l| l.starts_with("warning: ") && l.contains(words));
        assert!(found, "no warning with {words:?} in {self:#?}");
        self
    }

    /// Standard output, after checking for exit 2 and an error that holds `words`.
    #[track_caller]
    pub fn fails(&self, words: &str) -> &str {
        let error = self.stderr.split_once("error: ").map_or("", |(_, error)| error);
        assert!(error.contains(words), "no error with {words:?} in {self:#?}");
        self.exits(2)
    }
}
