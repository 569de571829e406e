//! The team's cache on a server that misbehaves. `.ci/team_cache.py` uses a real one.

use std::path::Path;

use crate::server::{Mischief, SILENCE, Server};
use crate::{asset_with, draw, project};

const SECRETS: [(&str, &str); 3] = [
    ("AWS_ACCESS_KEY_ID", "KEYOFOURS"),
    ("AWS_SECRET_ACCESS_KEY", "SECRETOFOURS"),
    ("AWS_SESSION_TOKEN", "TOKENOFOURS"),
];

fn studio() -> tempfile::TempDir {
    let folder = project();
    (0..4).for_each(|number| draw(folder.path(), &format!("tile{number}.tga"), 8, number));
    folder
}

/// How many files were decoded, and the warnings.
fn import(
    server: &Server,
    folder: &Path,
    variables: &[(&str, &str)],
    arguments: &[&str],
) -> (usize, Vec<String>) {
    let place = [("ASSET_TEAM_CACHE", "s3://team/game"), ("AWS_ENDPOINT_URL", &server.url)];
    let (status, output, errors) = asset_with(
        &[&place[..], &SECRETS, variables].concat(),
        folder,
        &[&["--json", "import", "art"], arguments].concat(),
    );
    assert_eq!(status, 0, "{errors}");
    assert!(!format!("{output}{errors}").contains("OFOURS"), "{errors}");
    (output.matches(r#""decoded":true"#).count(), errors.lines().map(str::to_owned).collect())
}

#[test]
fn shares_fill_it_a_reader_writes_nothing_and_nobody_builds_twice() {
    let server = Server::start();
    assert_eq!(
        import(&server, studio().path(), &[("ASSET_TEAM_CACHE_READ_ONLY", "1")], &[]),
        (4, vec![])
    );
    assert!(server.state().methods.iter().all(|method| method == "GET"));

    server.misbehave(|_, number| {
        (number == 1 || number == 6).then_some((503, "<Error><Code>SlowDown</Code></Error>"))
    });
    let shares =
        ["1/2", "2/2"].map(|share| import(&server, studio().path(), &[], &["--share", share]));
    assert!(
        shares[0].0 + shares[1].0 == 4
            && shares.iter().all(|share| share.0 > 0 && share.1.is_empty()),
        "{shares:?}"
    );
    assert_eq!(import(&server, studio().path(), &[], &[]), (0, vec![]));
}

#[test]
fn a_damaged_object_is_built_again_and_mended() {
    let server = Server::start();
    import(&server, studio().path(), &[], &[]);
    for kind in ["/buffers/", "/imports/"] {
        let mut state = server.state();
        *state
            .files
            .iter_mut()
            .find(|(name, _)| name.contains(kind))
            .unwrap()
            .1
            .last_mut()
            .unwrap() ^= 1;
        drop(state);
        let (decoded, warnings) = import(&server, studio().path(), &[], &[]);
        assert!(
            decoded == 1 && warnings.len() == 1 && warnings[0].contains("its hash"),
            "{warnings:?}"
        );
        assert_eq!(import(&server, studio().path(), &[], &[]), (0, vec![]));
    }
}

#[test]
fn a_server_that_refuses_fails_or_is_silent_costs_one_warning_and_gets_the_results_later() {
    let cases: [(Mischief, &str); 5] = [
        (
            |_, _| {
                Some((
                    403,
                    "<Error><Code>InvalidAccessKeyId</Code><AWSAccessKeyId>KEYOFOURS</AWSAccessKeyId></Error>",
                ))
            },
            "check the credentials",
        ),
        (|_, _| Some((404, "<Error><Code>NoSuchBucket</Code></Error>")), "create the bucket"),
        (
            |method, _| {
                (method == "PUT").then_some((403, "<Error><Code>AccessDenied</Code></Error>"))
            },
            "READ_ONLY",
        ),
        (|_, _| Some((500, "")), "500"),
        (|_, _| Some((SILENCE, "")), "too slow"),
    ];
    for (mischief, cause) in cases {
        let (server, folder) = (Server::start(), studio());
        server.misbehave(mischief);
        let (decoded, warnings) = import(&server, folder.path(), &[], &[]);
        assert!(decoded == 4 && warnings.len() == 1 && warnings[0].contains(cause), "{warnings:?}");
        server.misbehave(|_, _| None);
        assert_eq!(import(&server, folder.path(), &[], &[]), (0, vec![]));
        assert_eq!(import(&server, studio().path(), &[], &[]), (0, vec![]), "{cause}");
    }
}

#[test]
fn a_setting_that_makes_no_sense_is_a_warning_that_does_not_repeat_it() {
    let server = Server::start();
    for variable in [
        ("ASSET_TEAM_CACHE", "s3://KEYOFOURS:x@team"),
        ("AWS_ENDPOINT_URL", "KEYOFOURS"),
        ("AWS_SECRET_ACCESS_KEY", ""),
    ] {
        let (decoded, warnings) = import(&server, studio().path(), &[variable], &[]);
        assert!(
            decoded == 4 && warnings.len() == 1 && warnings[0].contains(variable.0),
            "{warnings:?}"
        );
    }
    assert!(server.state().methods.is_empty());
}
