//! `pack`, `verify` and `keygen`.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use asset_registry::pack::{EncryptionKey, PackInfo, PackOptions, SigningKey};
use asset_registry::{AssetId, Result, Severity, Value};
use clap::error::ErrorKind::MissingRequiredArgument;

use crate::arguments::{Packing, Purpose};
use crate::help;
use crate::output::{Output, with_slashes};
use crate::project::{Source, shown_pack};

pub fn write(source: &Source, packing: &Packing, output: &mut Output) -> Result<()> {
    let database = source.read(output)?;
    source.check_is_no_input(&packing.file, &[&packing.since, &packing.sign, &packing.encrypt])?;
    let mut options = PackOptions::default()
        .platform(packing.platform.as_deref().unwrap_or_default())
        .first_format(packing.first_format)
        .list_assets(packing.report);
    options = packing.packages.iter().fold(options, |options, name| options.package(name));
    let has_roots = packing.used || !packing.roots.is_empty();
    if has_roots {
        let mut roots = if packing.used { database.roots() } else { Vec::new() };
        roots.extend(packing.roots.iter().map(|id| AssetId::new(id)));
        if roots.is_empty() {
            output.report(
                Severity::Error,
                &"the project has no roots; list them in asset-project.json, or give --root",
            );
            return Ok(());
        }
        options = options.roots(roots);
    }
    options = options
        .name(packing.name.as_deref().unwrap_or_default())
        .version(packing.version.as_deref().unwrap_or_default());
    options = packing.requires.iter().fold(options, |options, pack| options.requires(pack));
    options = packing.after.iter().fold(options, |options, name| options.after(name));
    for old in source.verified(packing.since.as_slice())? {
        options = options.since(old);
    }
    if let Some(file) = &packing.sign {
        options = options.sign(SigningKey::read(file)?);
    }
    if let Some(file) = &packing.encrypt {
        options = options.encrypt(EncryptionKey::read(file)?);
    }
    // A graph that fails stops the pack, if it goes in.
    let problems = crate::project::rebuild_imports(&database)?;
    for problem in problems.iter().filter(|it| it.severity == asset_registry::Severity::Warning) {
        output.report(problem.severity, &problem.error);
    }
    let report = database.pack(&packing.file, &options)?;
    report.warnings.iter().for_each(|problem| output.report(problem.severity, &problem.error));
    if packing.report {
        let asked = if has_roots { "a root" } else { "not excluded" };
        crate::pack_report::print(&report, asked, output);
    }
    describe("wrote", &packing.file, &report.info, output);
    Ok(())
}

pub fn verify(source: &Source, files: &[PathBuf], output: &mut Output) -> Result<()> {
    let files = [&source.packs.files[..], files].concat();
    if files.is_empty() {
        help::command().error(MissingRequiredArgument, "`verify` needs a pack").exit();
    }
    for (file, pack) in files.iter().zip(source.verified(&files)?) {
        let (file, info) = (shown_pack(file), pack.info());
        describe("verified", &file, &info, output);
        if info.is_signed && source.packs.signed_by.is_none() {
            output.report(
                Severity::Warning,
                &format_args!(
                    "{}: its signature was not checked; give --signed-by",
                    file.display()
                ),
            );
        }
    }
    Ok(())
}

fn describe(done: &str, file: &Path, info: &PackInfo, output: &mut Output) {
    let json = || {
        Value::object([
            ("file", with_slashes(file).into()),
            ("assets", info.assets.into()),
            ("buffers", info.buffers.into()),
            ("size", info.size.into()),
            ("platform", info.platform.as_str().into()),
            ("hash", info.hash.as_str().into()),
            ("signed", info.is_signed.into()),
            ("encrypted", info.is_encrypted.into()),
            ("name", info.name.as_str().into()),
            ("version", info.version.as_str().into()),
            ("requires", info.requires.iter().map(String::as_str).collect()),
            ("after", info.after.iter().map(String::as_str).collect()),
        ])
    };
    let PackInfo { assets, buffers, size, hash, .. } = info;
    output.row(json, || {
        format!(
            "{done} {}: {assets} assets, {buffers} buffers, {size} bytes, hash {hash}",
            file.display()
        )
    });
}

pub fn keygen(purpose: Purpose, file: &Path, output: &mut Output) -> Result<()> {
    asset_registry::__private::check_output(file)?;
    let keys = match purpose {
        Purpose::Encrypt => vec![(file.to_owned(), EncryptionKey::generate()?.to_text())],
        Purpose::Sign => {
            let key = SigningKey::generate()?;
            vec![
                (file.to_owned(), key.to_text()),
                (file.with_added_extension("pub"), key.public_key().to_text()),
            ]
        }
    };
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    for (number, (file, text)) in keys.iter().enumerate() {
        let written = options.write(true).create_new(true).open(file).and_then(|mut new| {
            writeln!(new, "{text}")
                .and_then(|()| asset_registry::__private::flush(&new))
                .inspect_err(|_| drop(std::fs::remove_file(file)))
        });
        if let Err(cause) = written {
            keys[..number].iter().for_each(|(half, _)| drop(std::fs::remove_file(half)));
            output.report(
                Severity::Error,
                &format_args!("{}: cannot write the key: {cause}", file.display()),
            );
            return Ok(());
        }
    }
    for (file, _) in &keys {
        output.row(
            || Value::object([("file", with_slashes(file).into())]),
            || format!("wrote {}", file.display()),
        );
    }
    Ok(())
}
