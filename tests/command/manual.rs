//! Completions and the manual page.

use crate::support::{answer, assert_fails};

/// The subcommands that the help of `command` lists.
fn subcommands(command: &str) -> Vec<String> {
    let help = answer(&format!("{command} --help"));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    // The help of `queens` gives each verb a section instead.
    let sections = help.lines().filter(|line| line.starts_with("everyway "));
    let names = names.chain(sections.filter_map(|line| line.strip_suffix(':')?.rsplit(' ').next()));
    names.filter(|name| *name != "help").map(|name| format!("{command} {name}")).collect()
}

#[test]
fn the_page_has_every_command_with_its_flags_and_examples() {
    let page = answer("man").replace(r"\-", "-").replace(r"\*(Aq", "'").replace(r"\\", r"\");
    let (mut commands, mut seen) = (subcommands(""), 0);
    while let Some(command) = commands.pop() {
        let (command, verbs) = (command.trim(), subcommands(&command));
        if !verbs.is_empty() {
            commands.extend(verbs);
            continue;
        }
        let below =
            |heading: String| page.split_once(&heading).expect(&heading).1.split("\n.S").next();
        let (first, verb) = command.split_once(' ').unwrap_or((command, ""));
        let mut section = below(format!(".SH {}\n", first.to_uppercase())).unwrap().to_owned();
        if !verb.is_empty() {
            section += below(format!(".SS \"{command}\"\n")).unwrap();
        }
        let help = answer(&format!("{command} --help"));
        let (flags, examples) = help.split_once("Examples:\n").unwrap();
        let flags = flags.lines().map(str::trim).filter(|line| line.starts_with('-'));
        let flags = flags.filter_map(|line| line.split(' ').find(|word| word.starts_with("--")));
        let examples = examples.lines().filter_map(|line| line.trim().split("  ").next());
        for text in flags.filter(|flag| *flag != "--help").chain(examples) {
            assert!(section.contains(text), "{command}: {text}");
        }
        seen += 1;
    }
    assert!(seen >= 31, "{seen}");
    assert!(
        page.contains(".SH \"EXIT STATUS\"")
            && page.contains(r"\fB3\fR")
            && page.contains("130, 143")
    );
}

#[test]
fn every_shell_has_completions() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = answer(&format!("completions {shell}"));
        assert!(script.contains("judge") && script.contains("each-start"), "{shell}");
    }
    assert!(answer("completions zsh").contains("(count|"), "the default verb");
    assert_fails("completions dos", 2, "bash");
}

#[test]
#[cfg(unix)]
fn bash_completes_verbs_flags_and_values() {
    let script = r#"eval "$("$0" completions bash)"
        COMP_WORDS=(everyway "$@") COMP_CWORD=$#
        _everyway everyway "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"
        echo "${COMPREPLY[*]}""#;
    for (typed, offered) in [
        ("kn", "knight"),
        ("knight j", "judge"),
        ("queens list 8 --lim", "--limit"),
        ("queens count 8 --symmetry m", "mirror"),
        ("queens 8 --uni", "--unique"),
        ("knight 5 5 --method f", "frontier"),
        ("knight solve 5 5 --each", ""),
    ] {
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", script, env!("CARGO_BIN_EXE_everyway")]).args(typed.split(' '));
        assert_eq!(crate::support::finish(&mut bash).stdout.trim(), offered, "{typed}");
    }
}
