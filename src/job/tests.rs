//! A whole kind of job, as small as one can be, gets resume, shards, merge and a cluster.

use std::cell::RefCell;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::cluster::Cluster;
use super::replicas::{self, Report, Request};
use super::{Replicated, Runner, Sink};
use crate::{Result, Rng};

/// Estimates π from the points of a square that fall in its quarter circle.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Pi {
    points: u64,
    replicas: usize,
}

impl Replicated for Pi {
    const KIND: &str = "pi";
    const ROWS: &str = "hits.csv";
    const HEADER: &str = "replica,hits";
    const NUMBER: &str = "replica";
    const STEPS: &str = "replicas";
    type Choices = Self;
    type Row = (usize, usize);

    fn new(choices: &Self, _seed: u64) -> Result<Self> {
        Ok(choices.clone())
    }

    fn choices(&self) -> Self {
        self.clone()
    }

    fn revision(&self) -> String {
        "1".to_owned()
    }

    fn size(&self) -> (usize, u64) {
        (self.replicas, 1)
    }

    fn replica(&self, number: usize, rng: &mut Rng, sink: &Sink<'_>) -> Result<Self::Row> {
        let hits = (0..self.points).filter(|_| rng.unit().hypot(rng.unit()) < 1.0).count();
        sink.advance(1);
        Ok((number, hits))
    }

    fn outputs(&self) -> Vec<String> {
        Vec::new()
    }

    fn report(self, rows: Vec<Self::Row>) -> Result<Report> {
        let hits: usize = rows.iter().map(|row| row.1).sum();
        let pi = 4.0 * hits as f64 / self.points as f64 / self.replicas as f64;
        Ok(Report { files: Vec::new(), text: pi.to_string(), notes: Vec::new() })
    }
}

/// Fulfils its orders one at a time, the latest first.
struct Backwards(RefCell<Vec<String>>);

impl Cluster for Backwards {
    fn threads(&self) -> Result<usize> {
        Ok(1)
    }

    fn submit(&self, order: String) -> Result<()> {
        self.0.borrow_mut().push(order);
        Ok(())
    }

    fn collect(&self) -> Result<Option<String>> {
        self.0.borrow_mut().pop().map(|order| replicas::fulfil::<Pi>(&order, &())).transpose()
    }
}

#[test]
fn it_has_one_result_whether_unbroken_extended_sharded_or_on_a_cluster() {
    let (root, cluster) = (tempfile::tempdir().unwrap(), Backwards(RefCell::default()));
    let run = |out: &str, replicas, shard: &str, cluster: Option<&dyn Cluster>| {
        let request =
            Request::new(Pi { points: 1000, replicas }, Some(u64::MAX), shard.parse().ok());
        let runner = Runner { out: Some(&root.path().join(out)), cluster, progress: &() };
        replicas::run::<Pi>(request, runner).unwrap().text
    };
    let whole = run("whole", 40, "", None);
    // Four standard errors.
    assert!((whole.as_ref().unwrap().parse::<f64>().unwrap() - std::f64::consts::PI).abs() < 0.033);
    assert_ne!(run("grown", 7, "", None), whole);
    assert_eq!(run("grown", 40, "", Some(&cluster)), whole);
    assert_eq!([run("0", 40, "0/2", None), run("1", 40, "1/2", Some(&cluster))], [None, None]);
    let [first, second, out] = ["0", "1", "merged"].map(|name| root.path().join(name));
    let merge = |parts: &[&Path]| replicas::merge::<Pi>(parts, &out, &()).unwrap().text;
    assert_eq!([merge(&[&second]), merge(&[&second, &first])], [None, whole]);
}
