//! Prints the results as a Markdown table.

#[derive(Clone, Copy, PartialEq)]
pub enum Peer {
    Ours,
    /// What the job costs without reflection.
    Floor,
    Bevy,
    /// With `#[reflect(Clone, PartialEq, Serialize, Deserialize)]`.
    BevyOptedIn,
    Facet,
    Typetag,
    AssetsManager,
    AssetsManagerZip,
    BevyAsset,
    /// By hand, with one `Commands::spawn` for each.
    #[cfg(feature = "spawning")]
    Commands,
    #[cfg(feature = "spawning")]
    BevyScene,
    #[cfg(feature = "spawning")]
    BevyWorldAsset,
}

impl Peer {
    pub const LOADERS: [Peer; 5] =
        [Peer::Ours, Peer::Floor, Peer::AssetsManager, Peer::AssetsManagerZip, Peer::BevyAsset];
    pub const REFLECTORS: [Peer; 6] =
        [Peer::Ours, Peer::Floor, Peer::Bevy, Peer::BevyOptedIn, Peer::Facet, Peer::Typetag];

    pub fn name(self) -> &'static str {
        [
            "ours",
            "floor",
            "bevy_reflect",
            "bevy_reflect_opted_in",
            "facet",
            "typetag",
            "assets_manager",
            "assets_manager_zip",
            "bevy_asset",
            "commands",
            "bevy_scene",
            "bevy_world_serialization",
        ][self as usize]
    }
}

/// The columns of the table that is being printed.
static COLUMNS: std::sync::Mutex<&[Peer]> = std::sync::Mutex::new(&[]);

pub fn header(columns: &'static [Peer]) {
    *COLUMNS.lock().unwrap() = columns;
    println!(
        "\n| | {} | target |",
        columns.iter().map(|peer| peer.name()).collect::<Vec<_>>().join(" | ")
    );
    println!("|{}", "---|".repeat(columns.len() + 2));
}

/// Each target is the most that ours may be, as a multiple of that peer.
pub fn row(title: &str, results: &[(Peer, f64)], targets: &[(Peer, f64)]) {
    let result = |peer: Peer| results.iter().find(|(own, _)| *own == peer).map(|(_, value)| *value);
    let ours = result(Peer::Ours);
    let cell = |peer: Peer| {
        let Some(value) = result(peer) else { return String::new() };
        let ratio = ours
            .filter(|ours| peer != Peer::Ours && *ours != 0.0)
            .map(|ours| format!(" ({:.2}x)", value / ours));
        format!(
            "{value:.digits$}{}",
            ratio.unwrap_or_default(),
            digits = usize::from(value < 100.0)
        )
    };
    let met: Option<Vec<bool>> =
        targets.iter().map(|(peer, most)| Some(ours? <= most * result(*peer)?)).collect();
    let verdict = met
        .filter(|met| !met.is_empty())
        .map_or("", |met| if met.contains(&false) { "MISSED" } else { "met" });
    println!(
        "| {title} | {} | {verdict} |",
        COLUMNS.lock().unwrap().iter().copied().map(cell).collect::<Vec<_>>().join(" | ")
    );
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The most memory that this process has held.
pub fn peak_mib() -> crate::Outcome<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<f64>().ok()
    });
    Ok(peak.ok_or("no peak memory")? / 1024.0)
}
