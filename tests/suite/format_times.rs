//! The ways in which a file may write solving times.

use montedoku::measure::Timed;

use crate::common::Desk;

/// The seconds in a table with these `times`, and a row of units unless `unit` is empty.
fn read(delimiter: char, unit: &str, times: &[&str]) -> Result<Vec<f64>, String> {
    let mut text = format!("puzzle{delimiter}seconds\n{delimiter}{unit}\n");
    for (index, time) in times.iter().enumerate() {
        text += &format!("{:.<81}{delimiter}\"{time}\"\n", index + 1);
    }
    let desk = Desk::new();
    desk.write("t.csv", &text);
    let timed = Timed::read(desk.path("t.csv")).map_err(|error| error.to_string())?;
    Ok(timed.iter().map(|timed| timed.seconds).collect())
}

#[test]
fn times_may_have_decimal_commas_minutes_or_a_unit() {
    for (delimiter, unit, times, seconds) in [
        (';', "", ["341,5", "1625,25", "90"], [341.5, 1625.25, 90.0]),
        (';', "", ["341,5", "1,625", "90"], [341.5, 1.625, 90.0]),
        (';', "", ["341,5", "1.625", "1.625,5"], [341.5, 1625.0, 1625.5]),
        (',', "", ["341.5", "1,625", "1,625.5"], [341.5, 1625.0, 1625.5]),
        (',', "", ["341.125", "1.625", "90"], [341.125, 1.625, 90.0]),
        (';', "m:ss", ["5:03", "75:00,5", "1:02:03"], [303.0, 4500.5, 3723.0]),
        (',', "(s)", ["1", "2", "3"], [1.0, 2.0, 3.0]),
        (',', "min", ["1.5", "2", "0:30"], [90.0, 120.0, 30.0]),
        (',', "[ms]", ["500", "2000", "4000"], [0.5, 2.0, 4.0]),
    ] {
        assert_eq!(read(delimiter, unit, &times), Ok(seconds.to_vec()), "{times:?}");
    }
}

#[test]
fn a_time_that_could_be_two_is_refused() {
    for (delimiter, unit, times, cause) in [
        (',', "", ["341", "1,625", "90"], "t.csv:4: `1,625` may have decimals or thousands"),
        (';', "", ["341", "1.625", "90"], "t.csv:4: `1.625` may have decimals or thousands"),
        (',', "", ["05:03:00", "04:10:00", "12:00:00"], "turned m:ss into h:mm:ss"),
        (',', "h:mm", ["1:03", "1:04", "1:05"], "unknown unit of time `h:mm`"),
        (',', "", ["5:3", "1", "2"], "`5:3` is not a time"),
    ] {
        let message = read(delimiter, unit, &times).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}
