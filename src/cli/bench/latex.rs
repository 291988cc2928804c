//! A sweep as a LaTeX table, for the package booktabs.

use super::markdown::columns;
use super::sweep::Sweep;
use crate::cli::markdown::printable;

/// Text that LaTeX shows as it is. A letter that pdfLaTeX may not know is shown by its number.
pub fn escaped(text: &str) -> String {
    let letter = |letter: char| match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        // These would make a ligature, or belong to the line's ending before them.
        '-' | '[' | '*' | '`' | '\'' => format!("{{{letter}}}"),
        'µ' => "$\\mu$".into(),
        _ if letter.is_ascii() => letter.into(),
        _ => format!("U+{:04X}", u32::from(letter)),
    };
    printable(text).chars().map(letter).collect()
}

/// A float with the columns of the Markdown table, but for the checks and the notes.
pub fn table(sweep: &Sweep, repeats: u32, machine: &str) -> String {
    let (mut columns, sentence) = columns(sweep, repeats, printable);
    columns.retain(|column| !matches!(column.heading, "checked" | "note"));
    let line = |entries: Vec<String>| format!("    {} \\\\\n", entries.join(" & "));
    let alignment =
        String::from_iter(columns.iter().map(|column| if column.is_number { 'r' } else { 'l' }));
    let caption =
        escaped(&format!("{}. {sentence} Medians of {repeats} runs on {machine}.", sweep.title));
    let mut text = format!(
        "\\begin{{table}}\n  \\centering\\small\n  \\caption{{{caption}}}\n  \\begin{{tabular}}{{{alignment}}}\n    \\toprule\n"
    );
    text += &line(columns.iter().map(|column| escaped(column.heading)).collect());
    for row in 0..columns[0].entries.len() {
        // The cells of one size stand together.
        let is_first = row.is_multiple_of(sweep.variants.len());
        text += if row == 0 {
            "    \\midrule\n"
        } else if is_first && sweep.variants.len() > 1 {
            "    \\addlinespace\n"
        } else {
            ""
        };
        text += &line(columns.iter().map(|column| escaped(&column.entries[row])).collect());
    }
    text + "    \\bottomrule\n  \\end{tabular}\n\\end{table}\n"
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_stays_text() {
        assert_eq!(
            super::escaped("[a_b\\x] 5% µs é"),
            r"{[}a\_b\textbackslash{}x] 5\% $\mu$s U+00E9"
        );
    }
}
