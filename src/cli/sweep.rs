//! `sweep`.

use std::path::{Path, PathBuf};

use super::args::Reading;
use super::console::{self, Bar};
use super::{Halt, plot};
use crate::study::{Plan, STUDY_FILE, Spec, new_folder};
use crate::{ErrorKind, Result};

/// Sample puzzles, solve them, and chart difficulty against clue count
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  montedoku sweep\n  \
                        montedoku sweep --size 16 --clues 30%..55%:2% --solvers anneal --samples 50\n  \
                        montedoku sweep --clues 26 --solvers anneal:temperature=0.25/0.3/0.35,genetic\n  \
                        montedoku sweep --input puzzles.csv --solvers backtrack --out runs/mine")]
pub(crate) struct Args {
    /// A TOML file with the same keys as the flags, which override it
    #[arg(value_name = "SPEC.toml")]
    spec: Option<PathBuf>,
    /// Sides of the boards, 4 to 64 [default: 9]
    #[arg(long, value_name = "N,...")]
    size: Vec<String>,
    /// Rows and columns of a box, such as 3x2 [default: the squarest]
    #[arg(long = "box", value_name = "RxC,...")]
    boxes: Vec<String>,
    /// What "a random puzzle" means; `list` shows the choices [default: planted]
    #[arg(long, value_name = "E,...")]
    ensemble: Vec<String>,
    /// How full grids are drawn, with any parameters [default: exact where it serves, else chain]
    #[arg(long, value_name = "S,...")]
    sampler: Vec<String>,
    /// Where clues may be; `list` shows the choices [default: uniform]
    #[arg(long, value_name = "P,...")]
    pattern: Vec<String>,
    /// Clue counts: 22,26,30 or 20..40 or 0..60:2 or 40%..50%:1% [default: 0..60:2 on 9×9]
    #[arg(long, value_name = "LIST")]
    clues: Vec<String>,
    /// Solvers, with any parameters (anneal:temperature=0.3) or grids
    /// (anneal:temperature=0.25/0.3); or none [default: anneal,genetic,backtrack]
    #[arg(long, value_name = "A,...")]
    solvers: Vec<String>,
    /// Numbers to take of each puzzle; `list` shows the choices [default: none]
    #[arg(long, value_name = "A,...")]
    measures: Vec<String>,
    /// Puzzles at each point [default: 400, or all of --input]
    #[arg(long, value_name = "N")]
    samples: Option<String>,
    /// Runs of each solver on each puzzle [default: 1]
    #[arg(long, value_name = "R")]
    repeats: Option<String>,
    /// Puzzles taken from each chain or population [default: 1, or what the method needs]
    #[arg(long, value_name = "N")]
    block: Option<String>,
    /// Steps allowed in each run [default: the solver's own; see `list`]
    #[arg(long, value_name = "N")]
    max_steps: Option<String>,
    /// Time allowed in each run, in place of the default step limit; what it cuts off is not repeatable
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<String>,
    /// Sweep the puzzles of this file, grouped by clue count; - for standard input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// Run only part I of N, counted from 0, for `merge` to gather; it needs --seed
    #[arg(long, value_name = "I/N")]
    shard: Option<String>,
    /// Seed for all chance [default: the run folder's, or a fresh one]
    #[arg(long, value_name = "S")]
    seed: Option<String>,
    /// The run folder, resumed if it exists [default: a new one under results/local/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// The spec, and the run folder if one is named.
pub(crate) fn spec(args: Args) -> Result<(Spec, Option<PathBuf>)> {
    let mut spec = args.spec.as_deref().map(Spec::from_file).transpose()?.unwrap_or_default();
    if !args.size.is_empty() || !args.boxes.is_empty() {
        spec.clear_shapes();
    }
    if let Some(path) = args.input {
        spec.set_input(path);
    }
    spec.reading = args.reading.options(None);
    let flags = [
        ("size", args.size),
        ("box", args.boxes),
        ("ensemble", args.ensemble),
        ("sampler", args.sampler),
        ("pattern", args.pattern),
        ("clues", args.clues),
        ("solvers", args.solvers),
        ("measures", args.measures),
        ("samples", Vec::from_iter(args.samples)),
        ("repeats", Vec::from_iter(args.repeats)),
        ("block", Vec::from_iter(args.block)),
        ("max_steps", Vec::from_iter(args.max_steps)),
        ("timeout", Vec::from_iter(args.timeout)),
        ("shard", Vec::from_iter(args.shard)),
        ("seed", Vec::from_iter(args.seed)),
    ];
    for (key, items) in flags.iter().filter(|(_, items)| !items.is_empty()) {
        spec.set(key, items, format!("--{}", key.replace('_', "-")))?;
    }
    Ok((spec, args.out))
}

pub(super) fn run(args: Args) -> Result<(), Halt> {
    let (spec, out) = spec(args)?;
    let plan = Plan::new(&spec, &Bar::for_job("trials", None))?;
    let dir = out.map_or_else(|| new_folder("sweep"), Ok)?;
    let resume = resume_command(&dir);
    match plan
        .run(&dir, &Bar::for_job("trials", Some(format!("if stopped, resume with: {resume}"))))
    {
        Ok(run) => plot::show(run.summary(), &dir),
        Err(error) => {
            if error.kind() == ErrorKind::Interrupted {
                console::say(&format!(
                    "note: the trials so far are saved and charted; resume with: {resume}"
                ));
            } else if error.kind() == ErrorKind::Failure {
                console::say(&format!(
                    "note: the trials so far are saved; once that is mended, resume with: {resume}"
                ));
            }
            Err(error.into())
        }
    }
}

pub(super) fn resume_command(dir: &Path) -> String {
    format!("montedoku sweep {} --out {}", quoted(&dir.join(STUDY_FILE)), quoted(dir))
}

/// A path as one word of a POSIX shell command.
pub(super) fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into_owned() };
    if text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) {
        return text;
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stays_one_word_in_a_shell() {
        let words = ["runs/a-1", "my runs", "it's;$(x)", "-n"].map(|path| quoted(Path::new(path)));
        assert_eq!(words, ["runs/a-1", "'my runs'", r"'it'\''s;$(x)'", "./-n"]);
    }
}
