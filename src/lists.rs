//! Small jobs on lists.

/// The items in order of first appearance, each once.
pub(crate) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}

/// Rising numbers as `--clues` takes them, with even runs as ranges: `3,20..40:2`.
pub(crate) fn ranges(mut counts: &[usize]) -> String {
    let mut parts = Vec::new();
    while let [first, rest @ ..] = counts {
        let step = rest.first().map_or(0, |second| second - first);
        let run = 1 + counts.windows(2).take_while(|pair| pair[1] - pair[0] == step).count();
        parts.push(match (run, step) {
            (..=2, _) => first.to_string(),
            (_, 1) => format!("{first}..{}", counts[run - 1]),
            _ => format!("{first}..{}:{step}", counts[run - 1]),
        });
        counts = if run <= 2 { rest } else { &counts[run..] };
    }
    parts.join(",")
}
