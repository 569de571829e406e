//! What an import says of each file.

use asset_import::{Report, Status};
use asset_registry::{ErrorKind, Severity, Value};

use crate::output::{Output, with_slashes};

/// How many changes of a waiting reimport are printed for people.
const MOST_SHOWN: usize = 20;

pub(super) fn word(status: Status) -> &'static str {
    match status {
        Status::Imported => "imported",
        Status::Unchanged => "unchanged",
        Status::Waiting => "waiting",
        Status::Failed => "failed",
        _ => "skipped",
    }
}

pub(super) fn json(report: &Report) -> Value {
    let is_waiting = report.status == Status::Waiting;
    let entries = [
        ("source", Some(with_slashes(&report.source).into())),
        ("id", Some(report.id.as_ref().map_or(Value::Null, |id| id.as_str().into()))),
        ("status", Some(word(if is_waiting { Status::Skipped } else { report.status }).into())),
        ("facts", Some(report.facts.as_object().cloned().unwrap_or_default().into())),
        ("decoded", Some(report.was_decoded.into())),
        ("warnings", Some(report.warnings.iter().map(String::as_str).collect())),
        ("entity", report.entity.as_ref().map(|id| id.as_str().into())),
        (
            "removed",
            (!report.removed.is_empty())
                .then(|| report.removed.iter().map(|id| id.as_str()).collect()),
        ),
        (
            "built",
            (!report.built.is_empty()).then(|| report.built.iter().map(|id| id.as_str()).collect()),
        ),
        (
            "graph_errors",
            (!report.graph_errors.is_empty())
                .then(|| report.graph_errors.iter().map(ToString::to_string).collect()),
        ),
        ("message", report.error.as_ref().map(|it| it.message().into())),
        (
            "changes",
            is_waiting.then(|| report.changes.iter().map(|it| it.path.to_string()).collect()),
        ),
        ("edits", is_waiting.then(|| report.edits.iter().map(ToString::to_string).collect())),
    ];
    Value::object(entries.into_iter().filter_map(|(key, value)| Some((key, value?))))
}

pub(super) fn print(report: &Report, output: &mut Output) {
    let source = report.source.display();
    let facts = report
        .facts
        .as_object()
        .into_iter()
        .flat_map(|it| it.iter())
        .filter(|(_, it)| it.as_f64() != Some(0.0));
    let facts: Vec<String> =
        facts.map(|(name, value)| format!("{} {value}", name.written())).collect();
    let text = || {
        let id = report.id.as_ref().map(|id| format!(" as {id}")).unwrap_or_default();
        let facts =
            if facts.is_empty() { String::new() } else { format!(" ({})", facts.join(", ")) };
        let entity = report
            .entity
            .as_ref()
            .filter(|_| report.was_rigged)
            .map(|id| format!("; rigged as {id}"))
            .unwrap_or_default();
        let built = if report.built.is_empty() {
            String::new()
        } else {
            format!("; graphs built: {}", report.built.len())
        };
        format!("{:9} {source}{id}{facts}{entity}{built}", word(report.status))
    };
    output.row(|| json(report), text);
    report
        .removed
        .iter()
        .for_each(|id| output.remark(format!("  removed {id}, which the scene no longer gives")));
    report
        .warnings
        .iter()
        .for_each(|it| output.report(Severity::Warning, &format_args!("{source}: {it}")));
    report.graph_errors.iter().for_each(|it| output.error(it));
    match (&report.error, report.status) {
        (Some(error), Status::Failed) => output.error(error),
        (Some(error), _) if report.id.is_some() && error.kind() != ErrorKind::Cancelled => {
            output.report(Severity::Warning, error)
        }
        (_, Status::Waiting) => {
            let short = |line: String| {
                if line.chars().count() > 160 {
                    line.chars().take(157).chain("...".chars()).collect()
                } else {
                    line
                }
            };
            report
                .changes
                .iter()
                .take(MOST_SHOWN)
                .for_each(|it| output.remark(short(format!("  {it}"))));
            if report.changes.len() > MOST_SHOWN {
                output.remark(format!("  and {} more", report.changes.len() - MOST_SHOWN));
            }
            report
                .edits
                .iter()
                .for_each(|it| output.remark(format!("  your edit of `{it}` stays")));
            output.remark(
                "  to go ahead, repeat this with --yes, or run `asset reimport --yes`".to_owned(),
            );
        }
        _ => {}
    }
}
