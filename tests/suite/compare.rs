//! Comparing solvers: on made-up run lengths with known answers, and on real sweeps.

use std::sync::Mutex;

use crate::common::{Desk, number};
use montedoku::solve::{self, Meter, Solver, Verdict};
use montedoku::study::{Comparison, Effort, Finding, Run, Study, Terms};
use montedoku::{Estimate, Grid, Rng, Shape};

fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.unit()).ln()).sqrt() * (std::f64::consts::TAU * rng.unit()).cos()
}

fn holds(estimate: Estimate, truth: f64) -> bool {
    (estimate.low..=estimate.high).contains(&truth)
}

/// A run folder of made-up trials.
struct Made {
    desk: Desk,
    /// Each solver, with its time limit.
    solvers: Vec<(&'static str, f64)>,
    points: usize,
    blocks: usize,
    /// The puzzles in a block.
    size: usize,
    repeats: usize,
    /// Whether the file says that each puzzle is a block: the mistake that tests must catch.
    hides_blocks: bool,
    experiments: u32,
}

impl Made {
    fn new(solvers: &[(&'static str, f64)], blocks: usize) -> Self {
        let (desk, solvers) = (Desk::new(), solvers.to_vec());
        Self {
            desk,
            solvers,
            points: 1,
            blocks,
            size: 1,
            repeats: 1,
            hides_blocks: false,
            experiments: 300,
        }
    }

    /// `block` gives, for each new block, the seconds that a run in it needs: one for each solver,
    /// and NaN to be stuck.
    fn run<F: FnMut(&mut Rng) -> Vec<f64>>(
        &self,
        rng: &mut Rng,
        mut block: impl FnMut(&mut Rng) -> F,
    ) -> Run {
        let names = Vec::from_iter(self.solvers.iter().map(|(name, _)| name));
        let spec = format!(
            "format = 1\nversion = '0'\nseed = 1\nsize = [9]\nbox = ['3x3']\nensemble = ['planted']\n\
             sampler = ['exact']\npattern = ['uniform']\nsolvers = {names:?}\nrepeats = {}\n\
             clues = '0'\n[record]\ntrials = 0\n",
            self.repeats
        );
        let mut text = "size,box,ensemble,sampler,pattern,clues,block,sample,repeat,puzzle,solver,seed,status,steps,best_cost,seconds,unique\n".to_owned();
        for (clues, number) in (0..self.points).flat_map(|p| (0..self.blocks).map(move |b| (p, b)))
        {
            let mut needs = block(rng);
            for run in number * self.size * self.repeats..(number + 1) * self.size * self.repeats {
                let (sample, repeat) = (run / self.repeats, run % self.repeats);
                // Dealt out, for neighbours would be seen to share a period of the run.
                let dealt = sample % self.size * self.blocks + number;
                let [block, sample] = if self.hides_blocks { [dealt; 2] } else { [number, sample] };
                for (&(name, limit), need) in self.solvers.iter().zip(needs(rng)) {
                    let (status, seconds) = match need {
                        _ if need.is_nan() => ("stuck", 1e-3),
                        _ if need > limit => ("exhausted", limit),
                        _ => ("solved", need),
                    };
                    text += &format!(
                        "9,3x3,planted,exact,uniform,{clues},{block},{sample},{repeat},.,{name},0,{status},1,,{seconds},\n"
                    );
                }
            }
        }
        self.desk.write("study.toml", &spec);
        self.desk.write("trials.csv", &text);
        Run::open(self.desk.path(".")).unwrap()
    }

    /// The share of experiments for which each of the answers of `ask` is yes.
    fn rates<F: FnMut(&mut Rng) -> Vec<f64>, const N: usize>(
        &self,
        mut block: impl FnMut(&mut Rng) -> F,
        ask: impl Fn(&Comparison) -> [bool; N],
    ) -> [f64; N] {
        let (mut rng, mut rates) = (Rng::new(1), [0.0; N]);
        for _ in 0..self.experiments {
            let answers = ask(self.run(&mut rng, &mut block).summary().comparison().unwrap());
            rates
                .iter_mut()
                .zip(answers)
                .for_each(|(rate, yes)| *rate += f64::from(yes) / f64::from(self.experiments));
        }
        println!("{rates:.3?}");
        rates
    }
}

/// 5%, and the 2.5 standard errors of a rate from 300 experiments.
const AT_MOST: f64 = 0.05 + 2.5 * 0.0126;
const NO_LIMIT: f64 = f64::INFINITY;

/// Whether any pair is called different, and whether any interval alone would have said so.
fn differences(comparison: &Comparison) -> [bool; 2] {
    let pairs = || comparison.rankings().iter().flat_map(|ranking| &ranking.pairs);
    [
        pairs().any(|pair| pair.finding == Finding::Faster),
        pairs().any(|pair| !holds(pair.ratio, 1.0)),
    ]
}

/// Log-normal lengths on a puzzle of log-normal hardness, slowed by each solver's factor.
fn lognormal<const N: usize>(
    factors: [f64; N],
    rng: &mut Rng,
) -> impl FnMut(&mut Rng) -> Vec<f64> + use<N> {
    let hardness = normal(rng).exp();
    move |rng| factors.map(|factor| factor * hardness * normal(rng).exp()).into()
}

#[test]
fn twins_differ_at_most_one_time_in_twenty_where_uncorrected_intervals_do_far_more_often() {
    let made = Made { points: 2, ..Made::new(&[("a", 4.0), ("b", 4.0), ("c", 4.0)], 16) };
    let [called, uncorrected] = made.rates(|rng| lognormal([1.0; 3], rng), differences);
    assert!(called <= AT_MOST && uncorrected > 0.15, "{called}, {uncorrected}");
}

/// Two twins, each with its own luck on all the puzzles of a block.
fn twins_in_blocks(experiments: u32, hides_blocks: bool) -> f64 {
    let block = |rng: &mut Rng| lognormal([normal(rng).exp(), normal(rng).exp()], rng);
    let made = Made::new(&[("a", 9.0), ("b", 9.0)], 20);
    Made { size: 4, repeats: 2, experiments, hides_blocks, ..made }.rates(block, differences)[0]
}

#[test]
fn the_level_is_kept_and_not_wasted_in_blocks_where_ignoring_them_loses_it() {
    let [called, careless] = [false, true].map(|hides_blocks| twins_in_blocks(300, hides_blocks));
    assert!((0.015..=AT_MOST).contains(&called) && careless > 0.15, "{called}, {careless}");
}

#[test]
#[ignore = "slow"]
fn the_level_holds_to_within_a_point_where_no_correction_gives_it_slack() {
    let called = twins_in_blocks(6000, false);
    assert!(called <= 0.05 + 2.5 * 0.0028, "{called}");
}

#[test]
fn twin_settings_that_share_their_seeds_keep_the_level() {
    // They take the same path but for one run in ten, and the clock adds a little noise.
    let block = |rng: &mut Rng| {
        let mut lengths = lognormal([1.0; 2], rng);
        move |rng: &mut Rng| {
            let (own, shares) = (lengths(rng), rng.unit() < 0.9);
            Vec::from_iter(
                [own[0], own[usize::from(!shares)]].map(|time| time * (1.0 + 0.01 * rng.unit())),
            )
        }
    };
    let [called, _] = Made::new(&[("a:x=1", 9.0), ("a:x=2", 9.0)], 60).rates(block, differences);
    assert!(called <= AT_MOST, "{called}");
}

#[test]
fn a_machine_whose_speed_drifts_gets_no_false_verdict() {
    // Each solver runs a dozen puzzles in a row at whatever speed the machine then has.
    let (mut blocks, mut speeds) = (0, [1.0; 2]);
    let block = |rng: &mut Rng| {
        if blocks % 12 == 0 {
            speeds = [(); 2].map(|()| (0.1 * normal(rng)).exp());
        }
        blocks += 1;
        let (hardness, speeds) = (normal(rng).exp(), speeds);
        move |rng: &mut Rng| {
            speeds.map(|speed| speed * hardness * (0.02 * normal(rng)).exp()).into()
        }
    };
    let [called, missed] =
        Made::new(&[("a", NO_LIMIT), ("b", NO_LIMIT)], 396).rates(block, differences);
    assert!(called <= AT_MOST && missed <= AT_MOST, "{called}, {missed}");
}

#[test]
fn a_twin_with_a_smaller_budget_is_not_called_slower_though_its_score_is_worse() {
    let ask = |comparison: &Comparison| {
        let finding = comparison.rankings()[0].pairs[0].finding;
        [finding == Finding::Faster, finding == Finding::Censored]
    };
    let [called, hidden] =
        Made::new(&[("a", 1.0), ("b", 50.0)], 50).rates(|rng| lognormal([1.0; 2], rng), ask);
    assert!(called <= AT_MOST && hidden > 0.9, "{called}, {hidden}");
}

#[test]
fn a_known_ratio_score_median_and_mean_are_covered_and_the_difference_is_found() {
    let ask = |comparison: &Comparison| {
        let ranking = &comparison.rankings()[0];
        let (pair, first) = (&ranking.pairs[0], &ranking.standings[0]);
        [
            pair.finding == Finding::Faster && pair.solver == "b" && first.ranks == (1, 1),
            holds(pair.ratio, 3.0),
            holds(first.score, 1.0),
            holds(first.median, 1.0),
            holds(first.expected, 1f64.exp()),
        ]
    };
    let rates = Made::new(&[("a", NO_LIMIT), ("b", NO_LIMIT)], 60)
        .rates(|rng| lognormal([3.0, 1.0], rng), ask);
    let [found, ratio, score, median, mean] = rates;
    assert!(found > 0.99, "{rates:?}");
    assert!([ratio, score, median].iter().all(|rate| (0.92..0.99).contains(rate)), "{rates:?}");
    assert!(mean > 0.93, "{rates:?}");
}

#[test]
fn censored_lengths_give_the_known_expected_time_and_time_to_99_percent() {
    // `lucky` takes 9 to 10 s with chance 0.7 and otherwise hangs. `steady` is memoryless, mean 20
    // s.
    let attempt = |rng: &mut Rng| {
        vec![if rng.unit() < 0.7 { 9.0 + rng.unit() } else { 1e9 }, -20.0 * (1.0 - rng.unit()).ln()]
    };
    let made = Made { repeats: 12, ..Made::new(&[("lucky", 100.0), ("steady", 30.0)], 2000) };
    let run = made.run(&mut Rng::new(1), |_| attempt);
    let standings = &run.summary().comparison().unwrap().rankings()[0].standings;
    let [lucky, steady] =
        ["lucky", "steady"].map(|name| standings.iter().find(|s| s.solver == name).unwrap());
    let is_near = |estimate: Estimate, truth: f64, within: f64| {
        !estimate.is_lower_bound
            && (estimate.value / truth - 1.0).abs() < within
            && estimate.high < 1.5 * truth
    };
    assert!(is_near(lucky.expected, 9.5 + 100.0 * 0.3 / 0.7, 0.04), "{lucky:?}");
    assert!(is_near(steady.expected, 20.0, 0.03), "{steady:?}");
    assert!(is_near(steady.median, 20.0 * 2f64.ln(), 0.04), "{steady:?}");
    // Three attempts of 10 s fail with chance 0.027, and the fourth takes that to 0.01 by 9.9 s.
    assert!(
        is_near(lucky.to_99, 39.9, 0.01) && (9.9..=10.0).contains(&lucky.cutoff.unwrap()),
        "{lucky:?}"
    );
    assert!(is_near(steady.to_99, 20.0 * 100f64.ln(), 0.1), "{steady:?}");
}

#[test]
fn failing_quickly_never_wins_and_what_it_hides_is_a_bound() {
    let attempt = |rng: &mut Rng| {
        vec![if rng.unit() < 0.6 { f64::NAN } else { 0.5 }, 1.0 + rng.unit(), 1e9, 1e9]
    };
    let made = Made::new(&[("quitter", 9.0), ("plodder", 9.0), ("x", 9.0), ("y", 9.0)], 200);
    let run = made.run(&mut Rng::new(1), |_| attempt);
    let comparison = run.summary().comparison().unwrap();
    let ranking = &comparison.rankings()[0];
    let places =
        Vec::from_iter(ranking.standings.iter().map(|each| (each.solver.as_str(), each.ranks)));
    assert_eq!(places, [("plodder", (1, 1)), ("quitter", (2, 2)), ("x", (3, 4)), ("y", (3, 4))]);
    assert!(ranking.pairs[5].finding == Finding::Censored && ranking.pairs[0].is_charged);
    assert_eq!(ranking.standings[1].median.value, f64::INFINITY);
    let x = &ranking.standings[2];
    assert!(
        [x.median, x.expected, x.to_99]
            .iter()
            .all(|each| each.value == 9.0 && each.is_lower_bound && each.high.is_infinite())
    );
    assert!(
        ["hidden by censoring", "≥9.00 s", "†"]
            .iter()
            .all(|text| comparison.to_string().contains(text))
    );
}

#[test]
fn the_chosen_settings_score_is_honest_where_its_tuning_score_flatters_it() {
    let names = ["a:x=1", "a:x=2", "a:x=3", "a:x=4", "a:x=5", "a:x=6"];
    let ask = |comparison: &Comparison| {
        let ranking = &comparison.rankings()[0];
        let chosen = ranking.tuning.iter().find(|setting| setting.is_chosen).unwrap();
        assert_eq!((ranking.standings.len(), ranking.standings[0].score), (1, chosen.score));
        [chosen.score.value < 1.0, chosen.tuning_score.value < 1.0, differences(comparison)[0]]
    };
    let attempt = |rng: &mut Rng| Vec::from_iter(names.map(|_| normal(rng).exp()));
    let [honest, flattered, called] =
        Made::new(&names.map(|name| (name, NO_LIMIT)), 20).rates(|_| attempt, ask);
    assert!(
        (0.42..0.58).contains(&honest) && flattered > 0.95 && called <= AT_MOST,
        "{honest}, {flattered}, {called}"
    );
}

#[test]
fn times_that_steps_do_not_explain_earn_a_caution() {
    let cautions = |chance: f64| {
        let attempt = move |rng: &mut Rng| {
            vec![1e-4 + 1e-4 * rng.unit(), if rng.unit() < chance { 0.01 } else { 1e-4 }]
        };
        let made = Made::new(&[("calm", NO_LIMIT), ("paused", NO_LIMIT)], 400);
        made.run(&mut Rng::new(1), |_| attempt).summary().comparison().unwrap().cautions().join(" ")
    };
    assert!(cautions(0.02).contains("of the time of paused") && cautions(0.0).is_empty());
}

/// Annealing under another name, which notes each call.
struct Alias(String, &'static Mutex<Vec<(Grid, String)>>);

impl Solver for Alias {
    fn name(&self) -> &str {
        &self.0
    }

    fn search(&self, puzzle: &Grid, meter: &mut Meter<'_>, rng: &mut Rng) -> Verdict {
        self.1.lock().unwrap().push((puzzle.clone(), self.0.clone()));
        solve::named("anneal").unwrap().search(puzzle, meter, rng)
    }
}

#[test]
fn annealing_against_itself_keeps_the_level_and_no_solver_is_always_timed_first() {
    static CALLS: Mutex<Vec<(Grid, String)>> = Mutex::new(Vec::new());
    let (desk, names) = (Desk::new(), ["a", "b", "c", "d", "e", "f", "same:x=1", "same:x=2"]);
    let study = Study::new(Shape::NINE).clues(31..=80).samples(20).seed(1);
    let study =
        names.iter().fold(study, |study, name| study.own_solver(Alias(name.to_string(), &CALLS)));
    let mut run = study.run(desk.path("run"), &()).unwrap();

    let mut called = 0;
    for clues in 31..=80 {
        for pair in names.chunks(2) {
            let terms = Terms::default()
                .by(Effort::Steps)
                .clues([clues])
                .solvers(pair.to_vec())
                .tuning(false);
            let found = run.compare(&terms).unwrap().rankings()[0].pairs[0].clone();
            called += usize::from(found.finding == Finding::Faster);
            assert!(pair[0] != "same:x=1" || (found.ratio.high, found.p_holm) == (1.0, 1.0));
        }
    }
    // Of 150 with luck of their own, 15 or more would be called 1 time in 120 at a level of 5%.
    assert!(called < 15, "{called}");

    let mut calls = CALLS.lock().unwrap().clone();
    calls.sort_by_key(|(puzzle, _)| puzzle.to_string());
    calls.dedup_by_key(|(puzzle, _)| puzzle.to_string());
    let firsts = names.map(|name| calls.iter().filter(|(_, first)| first == name).count());
    assert!(firsts.iter().all(|count| (80..=170).contains(count)), "{firsts:?}");
}

const GRID: &str = "sweep --clues 40,45 --samples 60 --seed 1 --solvers";

#[test]
fn a_grid_is_tuned_on_half_the_puzzles_and_reported_on_the_rest() {
    let desk = Desk::new();
    desk.ok(
        &format!(
            "{GRID} anneal:temperature=0.7/0.33:restarts=none/luby,exact --threads 2 --out run"
        ),
        "",
    );
    desk.write("grid.toml", "solvers = [{ name = 'anneal', temperature = [0.7, 0.33], restarts = ['none', 'luby'] }, 'exact']");
    desk.ok("sweep grid.toml --clues 40,45 --samples 60 --seed 1 --threads 1 --out file", "");
    assert!(
        desk.trials("run") == desk.trials("file") && !desk.read("run/study.toml").contains("0.7/")
    );

    let output = desk.ok("compare run --solvers anneal --by steps", "").stdout;
    let (trials, settings) = (desk.trials("run"), desk.table("run/tuning.csv"));
    assert_eq!(settings.len(), 4);
    for setting in &settings {
        for (half, column) in [(0.0, "tuning_score"), (1.0, "score")] {
            let runs = trials.iter().filter(|row| {
                row["solver"] == setting["solver"]
                    && (number(row, "block") + number(row, "clues")) % 2.0 == half
            });
            let score =
                (runs.map(|row| number(row, "steps").max(1.0).ln()).sum::<f64>() / 60.0).exp();
            assert!((number(setting, column) / score - 1.0).abs() < 1e-6, "{setting:?}");
        }
    }
    let chosen = "anneal:temperature=0.33:restarts=none";
    assert!(
        desk.table("run/ranking.csv")
            .iter()
            .all(|row| row["solver"] == chosen && row["unit"] == "steps")
    );
    assert!(
        output.lines().any(|line| line.starts_with(chosen) && line.ends_with("chosen")),
        "{output}"
    );
    assert!(
        output.contains("slower")
            && output.contains("cannot be told apart")
            && !output.contains("threads")
    );
    assert!(desk.read("run/report.html").contains("Ranked by steps on 60 puzzles"));

    desk.ok("compare run --no-tuning --clues 45 --out all", "");
    assert_eq!([desk.table("all/ranking.csv").len(), desk.table("all/pairs.csv").len()], [5, 10]);
    assert!(!desk.read("all/report.html").contains("threads at once"));
}

#[test]
fn a_sweep_reports_its_comparison_and_says_what_may_spoil_it() {
    let desk = Desk::new();
    desk.ok(&format!("{GRID} anneal --out run"), "");
    assert!(!desk.path("run/ranking.csv").exists());
    desk.ok(&format!("{GRID} anneal,genetic --out run"), "");
    let report = desk.read("run/report.html");
    assert!(
        ["run_lengths", "scores"]
            .iter()
            .all(|chart| report.contains(&desk.read(&format!("run/{chart}.svg"))))
    );
    assert!(report.contains("joined the run later") && report.contains("p (Holm)"));
    let clues =
        Vec::from_iter(desk.table("run/pairs.csv").into_iter().map(|row| row["clues"].clone()));
    assert_eq!(clues, ["all", "40", "45"]);

    let trials = desk.table("run/trials.csv");
    for row in desk.table("run/run_lengths.csv") {
        let done = trials.iter().filter(|t| {
            t["solver"] == row["solver"] && number(t, "cpu_seconds") <= number(&row, "length")
        });
        assert!((done.count() as f64 / 120.0 - number(&row, "finished")).abs() < 1e-6, "{row:?}");
    }

    let text = desk.read("run/trials.csv");
    desk.write("run/trials.csv", &text[..text.len() - 1]);
    let output = desk.ok("compare run --by steps", "").stdout;
    let cautions = ["on 119 puzzles", "every solver has run: 1.", "incomplete", "A step differs"];
    assert!(cautions.iter().all(|caution| output.contains(caution)), "{output}");

    desk.refuses("compare run --solvers aneal", &["nearest is `anneal`"]);
    desk.refuses("compare run --clues 50", &["it has 40,45"]);
    desk.refuses("compare run --by moves", &["seconds, steps"]);
    desk.refuses("compare nowhere", &["not a run folder"]);
    desk.refuses("sweep --solvers anneal:temperature=0.3/", &["--solvers", "needs a value"]);
    desk.refuses("sweep --solvers anneal:temperature=0.3/0.3", &["twice"]);
}
