//! Text to nested values. One grammar covers JSON and the arrays of Python, numpy and MiniZinc,
//! which differ from it only in their quotes, separators and bare words.

use std::io::BufRead;

use super::value::Value;
use crate::format::grid::Symbol;
use crate::format::message::{CUT_SHORT, Fault, MAX_DEPTH, Parsed, TOO_DEEP};
use crate::format::text::Source;

/// The longest value that is held whole, in bytes.
const MAX_VALUE: usize = 16 << 20;

fn is_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_.".contains(c)
}

/// The name that `line` assigns to, as in `board = [`, and the length up to its value.
pub(super) fn assignment(line: &str) -> Option<(&str, usize)> {
    let left = line.split_once('=')?.0;
    let name = left.trim_end().rsplit(' ').next().filter(|_| left.starts_with(char::is_alphabetic));
    Some((name?, left.len() + 1)).filter(|_| left.chars().all(|c| is_name(c) || " :".contains(c)))
}

/// Where a list or an object starts on `line`: first, after `=`, or as rows after a prompt.
pub(super) fn start(line: &str) -> Option<usize> {
    let (lead, rest) = line.split_at(line.find(['[', '{', '('])?);
    let words = if rest.starts_with('(') { lead.trim_end_matches(is_name) } else { lead };
    let mut inner = rest[1..].split([' ', '\t', ',', ']', ')']).filter(|word| !word.is_empty());
    let is_cell = |word: &str| word == "null" || Symbol::of(word.trim_end_matches('.')).is_some();
    let is_value = |word: &str| word.contains(['[', '(', '{', '"', '\'', '“', '‘', '|', '#']);
    let opens = match (inner.next(), inner.next()) {
        _ if words.len() < lead.len() => rest.contains(['[', '{']),
        (Some(one), Some(two)) => {
            is_value(one) || (is_cell(one) && (is_cell(two) || is_value(two)))
        }
        (one, _) => one.is_none_or(is_value),
    };
    let is_prompt = rest.starts_with("[[") && words.ends_with(' ') && !words.contains(['"', '|']);
    let is_first = words.trim().is_empty() || words.trim_end().ends_with('=');
    (opens && (is_first || is_prompt)).then_some(words.len())
}

pub(super) struct Parser<'s, 'a> {
    source: &'s mut Source<'a>,
    /// The line on which the value starts, and the bytes of it read so far.
    line: u64,
    pub(super) length: usize,
}

impl<'s, 'a> Parser<'s, 'a> {
    pub(super) fn new(source: &'s mut Source<'a>) -> Self {
        Self { line: source.line_number(), source, length: 0 }
    }

    fn broken(&self, cause: &str) -> Fault {
        let cure = "mend it, or export it again";
        Fault::new(self.source.line_number(), format!("the JSON is broken: {cause}; {cure}"))
    }

    /// Takes characters for as long as they are `wanted`.
    fn take_while(&mut self, mut wanted: impl FnMut(char) -> bool) -> Parsed<String> {
        let mut taken = String::new();
        while self.length <= MAX_VALUE {
            let text = self.source.ahead(1)?;
            let count = text.find(|c| !wanted(c)).unwrap_or(text.len());
            let has_ended = count < text.len() || text.is_empty();
            taken += &text[..count];
            self.source.consume(count);
            self.length += count;
            if has_ended {
                return Ok(taken);
            }
        }
        let cure = "make the file one list of puzzles, or write one a line";
        Err(Fault::new(self.line, format!("this JSON value is over 16 MiB; {cure}")))
    }

    /// Whether `wanted` comes next, after any spaces and comments. It stays unread.
    pub(super) fn is_next(&mut self, wanted: char) -> Parsed<bool> {
        loop {
            self.take_while(|c| c.is_whitespace() || c == '\u{feff}' || c == '\u{1a}')?;
            let (text, mut last) = (self.source.ahead(3)?, [' '; 3]);
            if text.starts_with("/*") {
                self.take_while(|c| {
                    last = [last[1], last[2], c];
                    last[..2] != ['*', '/']
                })?;
            } else if ["#", "%", "//", "```", "~~~"].iter().any(|start| text.starts_with(start)) {
                self.take_while(|c| c != '\n')?;
            } else {
                return Ok(text.starts_with(wanted));
            }
        }
    }

    /// Passes the next character if it is one of `wanted`.
    pub(super) fn take(&mut self, wanted: &str) -> Parsed<Option<char>> {
        self.is_next(' ')?;
        let next = self.source.ahead(1)?.chars().next().filter(|&next| wanted.contains(next));
        self.source.consume(next.map_or(0, char::len_utf8));
        self.length += usize::from(next.is_some());
        Ok(next)
    }

    pub(super) fn value(&mut self, depth: usize) -> Parsed<Value> {
        match self.take("[({\"'“‘")? {
            _ if depth > MAX_DEPTH => Err(Fault::new(self.line, TOO_DEEP)),
            Some('[') => self.list("]", depth),
            Some('(') => self.list(")", depth),
            Some('{') => self.object(depth),
            Some('“') => self.string('”'),
            Some('‘') => self.string('’'),
            Some(mark) => self.string(mark),
            None => self.word(depth),
        }
    }

    /// A number, a name, or a call such as `np.array([…])`, which stands for its array.
    fn word(&mut self, depth: usize) -> Parsed<Value> {
        let word = self.take_while(|c| !c.is_whitespace() && !",:;|[](){}\"'#%".contains(c))?;
        let is_call = self.source.ahead(1)?.starts_with('(');
        match &*word {
            "" => Err(self.broken("a value is missing, or a bracket is not closed")),
            "..." => Err(Fault::new(self.source.line_number(), CUT_SHORT)),
            _ if is_call => {
                let arguments = self.value(depth)?;
                let array = arguments.items().iter().min_by_key(|one| one.scalar().is_some());
                Ok(array.cloned().unwrap_or(Value::text("")))
            }
            "null" => Ok(Value::text("")),
            // numpy prints the number 7 as `7.`.
            _ => Ok(Value::text(word.strip_suffix('.').unwrap_or(&word))),
        }
    }

    fn string(&mut self, end: char) -> Parsed<Value> {
        let mut is_escaped = false;
        let mut text = self.take_while(|c| {
            let was_escaped = is_escaped;
            is_escaped = c == '\\' && !was_escaped;
            (c != end || was_escaped) && c != '\n'
        })?;
        if !self.source.ahead(1)?.starts_with(end) {
            return Err(self.broken("a quote is not closed"));
        } else if text.contains('\\') {
            let json = if end == '"' { text } else { text.replace("\\'", "'").replace('"', "'") };
            let unescaped = serde_json::from_str(&format!("\"{json}\""));
            text = unescaped.map_err(|_| self.broken("a string has a bad escape"))?;
        }
        self.source.consume(end.len_utf8());
        Ok(Value::text(&text))
    }

    /// The items up to `end`. MiniZinc's `|` and MATLAB's `;` part them into rows.
    fn list(&mut self, end: &str, depth: usize) -> Parsed<Value> {
        let (mut rows, mut items) = (Vec::new(), Vec::new());
        while self.take(end)?.is_none() {
            if self.take("|;")?.is_some() {
                rows.push(std::mem::take(&mut items));
            } else {
                items.push(self.value(depth + 1)?);
                self.take(",")?;
            }
        }
        if rows.is_empty() {
            return Ok(Value::List(items));
        }
        let rows = rows.into_iter().chain([items]).filter(|row| !row.is_empty());
        Ok(Value::List(rows.map(Value::List).collect()))
    }

    fn object(&mut self, depth: usize) -> Parsed<Value> {
        let (mut entries, mut next) = (Vec::new(), self.take("}")?);
        while next != Some('}') {
            let key = self.value(depth + 1)?.scalar().map(str::to_owned).zip(self.take(":")?);
            let (key, _) = key.ok_or_else(|| self.broken("expected a key and `:`"))?;
            entries.push((key, self.value(depth + 1)?));
            next = Some(self.take(",}")?.ok_or_else(|| self.broken("expected `,` or `}`"))?);
        }
        Ok(Value::Object(entries))
    }
}
