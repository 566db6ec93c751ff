//! Grids of settings: their response charts, and output that stays small however large they are.

use crate::common::Desk;

fn values(count: u32, first: f64, step: f64) -> String {
    let value = |at| format!("{:.3}", first + step * f64::from(at));
    Vec::from_iter((0..count).map(value)).join("/")
}

fn height(desk: &Desk, chart: &str) -> u32 {
    desk.read(chart).split("height=\"").nth(1).unwrap().split('"').next().unwrap().parse().unwrap()
}

#[test]
fn a_grid_is_drawn_as_a_curve_a_heat_map_or_its_best_few() {
    let desk = Desk::new();
    let grids = [
        format!("anneal:temperature={}", values(30, 0.2, 0.01)),
        format!("genetic:population=10/20/30:crossover_rate={}", values(5, 0.5, 0.1)),
        "tempering:restarts=none/luby".to_owned(),
        "weighted:belief=0/0.3/0.6:adapt=on/off:propagate=none/singles/locked".to_owned(),
    ];
    desk.ok(
        &format!(
            "sweep --size 4 --clues 5 --samples 12 --seed 1 --solvers {} --out run",
            grids.join(",")
        ),
        "",
    );
    desk.ok("compare run --by steps", "");
    let [curve, heat, best] = ["anneal", "genetic", "weighted"]
        .map(|name| desk.read(&format!("run/response_{name}.svg")));
    assert!(curve.contains("\ntemperature\n") && curve.contains("class=\"line\""));
    assert!(heat.contains("\npopulation\n") && heat.matches("class=\"chosen\"").count() == 1);
    assert!(best.contains("best 12 of 18") && best.matches(":adapt=").count() == 12);
    for chart in [curve, heat, best] {
        assert!(chart.contains("4×4 planted") && desk.read("run/report.html").contains(&chart));
    }
    assert!(!desk.path("run/response_tempering.svg").exists());
    assert_eq!(desk.read("run/difficulty.svg").matches("anneal:temperature").count(), 4);
}

#[test]
fn a_thousand_settings_give_small_charts_short_tables_and_pairs_in_step_with_them() {
    let desk = Desk::new();
    let grid = format!("anneal:temperature={}", values(1000, 0.2, 0.001));
    let printed =
        desk.ok(&format!("sweep --size 4 --clues 8 --samples 4 --solvers {grid} --out run"), "");
    let ranked = desk.ok("compare run --no-tuning", "").stdout;
    assert!(printed.stdout.lines().count() < 40 && ranked.lines().count() < 400);
    assert!(ranked.contains("best 24 of 1,000") && ranked.contains("tested against the first"));
    for chart in ["difficulty", "success", "scores", "run_lengths", "response_anneal"] {
        assert!(height(&desk, &format!("run/{chart}.svg")) < 800, "{chart}");
    }
    let rows =
        ["summary", "ranking", "pairs"].map(|name| desk.table(&format!("run/{name}.csv")).len());
    assert_eq!(rows, [1000, 1000, 50 * 49 / 2 + 950]);
}

#[test]
fn a_grid_of_samplers_cannot_stretch_a_chart_either() {
    let desk = Desk::new();
    let thins = Vec::from_iter((1..=120).map(|thin| thin.to_string())).join("/");
    let study = "sweep --size 4 --clues 8 --samples 2 --solvers exact --measures singles";
    desk.ok(&format!("{study} --sampler chain:thin={thins} --out run"), "");
    for chart in ["difficulty", "uniqueness", "measure_singles"] {
        assert!(height(&desk, &format!("run/{chart}.svg")) < 1400, "{chart}");
        assert!(desk.read(&format!("run/{chart}.svg")).contains("first 30 of 120"), "{chart}");
    }
}
