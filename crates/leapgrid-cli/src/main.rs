//! The `leapgrid` command.

fn main() -> std::process::ExitCode {
    leapgrid_cli::run(std::env::args_os()).into()
}
