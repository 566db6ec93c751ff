//! The order in which runs are timed, and what their processor time counts. No test here judges a
//! speed: `benches/` has the measurements.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use montedoku::solve::{Meter, Solver, Verdict};
use montedoku::study::{Effort, Study, Terms};
use montedoku::{Grid, Rng, Shape};

use crate::common::{Desk, number};

/// Does its job, and gives up.
struct Own<Job>(&'static str, Job);

impl<Job: Fn(&Grid) + Send + Sync> Solver for Own<Job> {
    fn name(&self) -> &str {
        self.0
    }

    fn search(&self, puzzle: &Grid, _: &mut Meter<'_>, _: &mut Rng) -> Verdict {
        self.1(puzzle);
        Verdict::Stuck(puzzle.clone())
    }
}

#[test]
fn other_puzzles_come_between_two_runs_on_one_and_a_solver_keeps_its_turn_for_a_group() {
    static CALLS: Mutex<Vec<(&str, String)>> = Mutex::new(Vec::new());
    let noting =
        |name| Own(name, move |p: &Grid| CALLS.lock().unwrap().push((name, p.to_string())));
    let study = Study::new(Shape::NINE).clues([50]).samples(512).repeats(2).seed(1);
    let (study, desk) =
        (study.own_solver(noting("a:x=1")).own_solver(noting("a:x=2")), Desk::new());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.install(|| study.run(desk.path("run"), &())).unwrap();

    let (calls, mut last) = (CALLS.lock().unwrap(), HashMap::new());
    let gaps =
        calls.iter().enumerate().filter_map(|(at, call)| Some(at - last.insert(&call.1, at)?));
    assert!(gaps.min() >= Some(16) && calls.len() == 2048);
    assert!(calls.chunk_by(|a, b| a.0 == b.0).all(|turn| turn.len() % 16 == 0));
}

#[test]
fn samples_are_finished_in_order_so_that_an_interrupted_run_can_be_compared() {
    let slow = |name| Own(name, |_: &Grid| std::thread::sleep(Duration::from_millis(7)));
    let study = Study::new(Shape::NINE).clues([50]).samples(30).repeats(2).seed(1);
    let desk = Desk::new();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.install(|| study.own_solver(slow("a")).own_solver(slow("b")).run(desk.path("run"), &()))
        .unwrap();
    let first_half = &desk.table("run/trials.csv")[..60];
    let runs =
        |sample| first_half.iter().filter(|row| number(row, "sample") == f64::from(sample)).count();
    assert!((0..30).filter(|&sample| runs(sample) == 4).count() >= 10);
}

#[test]
fn processor_time_counts_a_helper_thread_and_never_passes_the_wall_clock() {
    const WORK: Duration = Duration::from_millis(4);
    let work = || {
        let start = cpu_time::ThreadTime::now();
        while start.elapsed() < WORK {}
    };
    let study = (Study::new(Shape::NINE).clues([50]).samples(6).seed(1))
        .own_solver(Own("works", move |_: &Grid| work()))
        .own_solver(Own("delegates", move |_: &Grid| std::thread::spawn(work).join().unwrap()));
    let desk = Desk::new();
    study.run(desk.path("run"), &()).unwrap();
    for row in desk.table("run/trials.csv") {
        let [cpu, wall] = ["cpu_seconds", "seconds"].map(|column| number(&row, column));
        assert!(0.99 * WORK.as_secs_f64() <= cpu && cpu <= wall, "{row:?}");
    }
}

#[test]
fn the_default_ranking_is_by_processor_time_whatever_the_wall_clock_says() {
    let desk = Desk::new();
    desk.ok("sweep --clues 40 --solvers anneal,exact --samples 40 --threads 2 --out run", "");
    let text = desk.read("run/trials.csv");
    let retimed = text.lines().skip(1).enumerate().map(|(at, line)| {
        let mut cells = Vec::from_iter(line.split(',').map(str::to_owned));
        let [wall, cpu] = if cells[10] == "anneal" { [9.0, 1.0] } else { [3.0, 2.0] };
        (cells[15], cells[17]) = (wall.to_string(), (cpu + 1e-3 * (at % 7) as f64).to_string());
        cells.join(",") + "\n"
    });
    let header = text.lines().next().unwrap();
    desk.write("run/trials.csv", &format!("{header}\n{}", String::from_iter(retimed)));
    for (flag, unit, first) in [("", "cpu_seconds", "anneal"), ("--by seconds", "seconds", "exact")]
    {
        let printed = desk.ok(&format!("compare run {flag}"), "").stdout;
        let row = &desk.table("run/ranking.csv")[0];
        assert_eq!((&*row["unit"], &*row["solver"], &*row["worst_rank"]), (unit, first, "1"));
        assert_eq!(printed.contains("2 threads"), unit == "seconds");
    }
    let mut run = montedoku::study::Run::open(desk.path("run")).unwrap();
    let by_default = run.summary().comparison().unwrap().rankings().to_vec();
    assert_eq!(
        run.compare(&Terms::default().by(Effort::CpuSeconds)).unwrap().rankings(),
        by_default
    );
}
