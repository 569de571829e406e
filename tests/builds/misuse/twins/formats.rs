#![deny(warnings)]
#![forbid(unsafe_code)]

mod without_extensions {
    use asset_import::media::Script;
    use asset_import::{Input, Outcome, importer};

    #[importer(extensions("note"), version = 2)]
    fn read(_: &Input<'_>, _: &mut Script) -> Outcome {
        Ok(())
    }
}

mod extension_with_dot {
    use asset_import::media::Script;
    use asset_import::{Input, Outcome, importer};

    #[importer(extensions("note"))]
    fn read(_: &Input<'_>, _: &mut Script) -> Outcome {
        Ok(())
    }
}

mod misspelt_key {
    use asset_import::media::Script;
    use asset_import::{Input, Outcome, importer};

    #[importer(extensions("note"), version = 2)]
    fn read(_: &Input<'_>, _: &mut Script) -> Outcome {
        Ok(())
    }
}

mod without_asset {
    use asset_import::media::Script;
    use asset_import::{Input, Outcome, importer};

    #[importer(extensions("note"))]
    fn read(_: &Input<'_>, _: &mut Script) -> Outcome {
        Ok(())
    }
}

mod wrong_result {
    use asset_import::media::Script;
    use asset_import::{Input, Outcome, importer};

    #[importer(extensions("note"))]
    fn read(_: &Input<'_>, _: &mut Script) -> Outcome {
        Ok(())
    }
}

fn main() {}
