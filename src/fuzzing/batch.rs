//! The two files of `everyway batch`.

use super::support::{accepted, assert_showable, input, joined};
use crate::batch::command::{Command, Word};
use crate::batch::jobs::Jobs;
use crate::batch::pattern::SPECIAL;
use crate::batch::record::{self, Entry};

pub fn jobs(bytes: &[u8]) -> bool {
    let jobs = match Jobs::read(input(bytes)) {
        Ok(jobs) => jobs,
        Err(error) => return accepted::<()>(Err(error), bytes).is_some(),
    };
    let is_job = |text: &str| !text.is_empty() && !text.starts_with('#');
    let lines = input(bytes).flatten().filter(|line| is_job(line.text.trim()));
    let found = Vec::from_iter(jobs.in_order().unwrap().map(Result::unwrap));
    assert!(found.iter().map(|job| job.line).eq(lines.map(|line| line.number)));
    for job in found {
        assert_eq!(jobs.find(&job.text, job.repeat), Some(job.index));
        match Command::parse(&job.text) {
            Ok(command) => assert_eq!(jobs.find(&respelt(&command), job.repeat), Some(job.index)),
            Err(fault) => assert_showable(&fault),
        }
    }
    true
}

fn respelt(command: &Command) -> String {
    let spell = |Word { text, pattern }: &Word| {
        let Some(pattern) = pattern else { return format!("'{}'", text.replace('\'', r"'\''")) };
        let quote =
            |letter| (!SPECIAL.contains(letter)).then_some('\\').into_iter().chain([letter]);
        pattern.chars().flat_map(quote).collect()
    };
    let source = command.source.iter().map(|word| format!("< {}", spell(word)));
    format!("everyway {} # again", joined(source.chain(command.words.iter().map(spell)), "  "))
}

pub fn results(mut bytes: &[u8]) -> bool {
    let first = |mut bytes: &[u8]| record::read(&mut bytes, 0).unwrap().unwrap().0;
    let mut has_record = false;
    while let Some((entry, _)) = record::read(&mut bytes, 1).unwrap() {
        assert!(entry != Entry::Torn || bytes.is_empty());
        let Entry::Record(record) = entry else { continue };
        let text = record.encode();
        let Entry::Record(again) = first(text.as_bytes()) else { panic!("{text}") };
        assert_eq!(
            (again.line(), again.command(), again.repeat(), again.status()),
            (record.line(), record.command(), record.repeat(), record.status())
        );
        if text.starts_with(record::START) {
            let cut = 1 + crc32fast::hash(text.as_bytes()) as usize % (text.len() - 2);
            assert_eq!(first(&text.as_bytes()[..cut]), Entry::Torn, "{cut} bytes of {text}");
        }
        has_record = true;
    }
    has_record
}
