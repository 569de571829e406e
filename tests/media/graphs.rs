//! Wiring, checking, running and caching.

use std::sync::Barrier;

use asset_import::graph::nodes::{Draw, Primitive, Resize};
use asset_import::graph::{
    Context, CreationGraph, Evaluator, FromAsset, NodeInfo, Number, Port, Subgraph,
};
use asset_import::media::Model;
use asset_import::media::texture::{Sprite, Texture};
use asset_import::{Import, Outcome, Status, node};
use asset_registry::pack::PackOptions;
use asset_registry::{Asset, Database, ErrorKind, NewAsset, Registry, Severity, Value};

use crate::studio::{Studio, assert_mentions, json};

/// Adds to a number.
#[node(category = "Sums", version = 3)]
#[asset(display_name = "Plus")]
fn add(
    to: &Number,
    /// How much.
    #[asset(default = 1.0, range = -100.0..=100.0)]
    amount: f64,
) -> Outcome<Number> {
    match amount {
        13.0 => Err("unlucky".into()),
        66.0 => panic!("worse"),
        _ => Ok(Number(to.0 + amount)),
    }
}

#[derive(Asset, Clone, Default, Debug, PartialEq)]
struct Parts {
    sum: f64,
    product: f64,
}

#[derive(Asset, Clone, Default)]
#[node(output = Parts, run = "both")]
struct Combine {
    left: Port<Number>,
    right: Port<Number>,
}

impl Combine {
    fn both(&self, _: &Context<'_>) -> Outcome<Parts> {
        let (left, right) = (self.left.get()?.0, self.right.get()?.0);
        Ok(Parts { sum: left + right, product: left * right })
    }
}

#[node]
fn meet(own: f64) -> Outcome<Number> {
    static BOTH: Barrier = Barrier::new(2);
    BOTH.wait();
    Ok(Number(own))
}

#[node]
fn platform_length(context: &Context<'_>) -> Outcome<Number> {
    Ok(Number(context.platform().len() as f64))
}

/// `start`, plus 1 in `a`, plus 1 in `b`, plus 1 in `c`.
fn chain() -> CreationGraph {
    let mut graph = CreationGraph::default();
    graph.set_input("start", Number(10.0)).add_output("total", "c");
    for (from, name) in [("start", "a"), ("a", "b"), ("b", "c")] {
        graph.add_node(name, Add::default()).connect(from, &format!("{name}.to"));
    }
    graph
}

fn with_chain() -> Studio {
    let mut studio = Studio::new();
    studio.db.add(chain(), NewAsset::named("Chain").id("chain")).unwrap();
    studio
}

fn stored(db: &Database, id: &str) -> f64 {
    db.get::<CreationGraph>(id).unwrap().result::<Number>().unwrap().0
}

fn errors(db: &Database) -> Vec<String> {
    db.check()
        .iter()
        .filter(|it| it.severity == Severity::Error)
        .map(|it| it.error.message().to_owned())
        .collect()
}

#[test]
fn a_node_has_the_metadata_of_any_type() {
    let registry = Registry::linked().unwrap();
    let info = registry.require("Add").unwrap();
    let (amount, node) = (info.field("amount").unwrap(), NodeInfo::of(info).unwrap());
    assert_eq!(
        (&*info.help, &*info.display_name, &*amount.help),
        ("Adds to a number.", "Plus", "How much.")
    );
    assert_eq!(
        (amount.range.as_ref().unwrap().to_string(), Add::default().amount),
        ("-100.0..=100.0".into(), 1.0)
    );
    assert_eq!((&*node.output, node.version, &*node.category), ("std.Number", 3, "Sums"));
    assert_eq!(NodeInfo::of(registry.require("Parts").unwrap()), None);
}

#[test]
fn a_changed_setting_reruns_only_what_lies_after_it() {
    let mut studio = with_chain();
    let run = |db: &Database, id| {
        let made = Evaluator::cached(db).run(db, id).unwrap();
        (made.get::<Number>("total").unwrap().0, made.ran.join(" "))
    };
    assert_eq!(
        [run(&studio.db, "chain"), run(&studio.db, "chain")],
        [(13.0, "a b c".into()), (13.0, String::new())]
    );
    studio.db.derive("chain", NewAsset::named("More").id("more")).unwrap();
    studio.db.set("more", "nodes.b.amount", 5).unwrap();
    assert_eq!(
        [run(&studio.db, "more"), run(&studio.db, "chain")],
        [(17.0, "b c".into()), (13.0, String::new())]
    );
    // The cache goes by content, so `c` has seen this input before.
    studio.db.set("more", "nodes.a.amount", -3).unwrap();
    assert_eq!(run(&studio.db, "more"), (13.0, "a b".into()));
    for file in studio.files("content/.cache/nodes") {
        studio.write(&format!("content/.cache/nodes/{file}"), "{");
    }
    assert_eq!(run(&studio.db, "chain"), (13.0, "a b c".into()));
}

#[test]
fn nodes_that_do_not_depend_on_each_other_run_at_once() {
    let (studio, mut graph) = (Studio::new(), CreationGraph::default());
    graph
        .add_node("x", Meet { own: 2.0 })
        .add_node("y", Meet { own: 3.0 })
        .add_node("both", Combine::default());
    graph.connect("x", "both.left").connect("y", "both.right").add_output("parts", "both");
    let made = Evaluator::new(&studio.db).threads(2).run_graph(&studio.db, &graph).unwrap();
    assert_eq!(made.get("parts"), Some(&Parts { sum: 5.0, product: 6.0 }));
}

#[test]
fn wires_reach_into_subgraphs_assets_and_plain_values() {
    let (mut studio, mut graph) = (with_chain(), CreationGraph::default());
    let parts = studio.db.add(Parts { sum: 100.0, product: 7.0 }, "Parts").unwrap();
    let mut fixed = Subgraph::of("chain");
    fixed.inputs.insert("start".into(), Box::new(Number(0.0)));
    graph
        .add_node("file", FromAsset::of(&parts))
        .add_node("wired", Subgraph::of("chain"))
        .add_node("fixed", fixed);
    graph
        .add_node("plain", Parts::default())
        .connect("file.sum", "wired.start")
        .add_output("parts", "plain");
    graph.connect("wired.total", "plain.sum").connect("fixed.total", "plain.product");
    studio.db.add(graph, NewAsset::named("Outer").id("outer")).unwrap();
    let made = Evaluator::new(&studio.db).run(&studio.db, "outer").unwrap();
    assert_eq!(
        (made.get("parts"), made.ran.contains(&"wired/b".into())),
        (Some(&Parts { sum: 103.0, product: 3.0 }), true)
    );

    studio.reimport();
    studio.db.set(&parts, "sum", 1).unwrap();
    let reports = studio.reimport();
    assert_eq!(
        (reports.len(), reports[0].status, &reports[0].built),
        (1, Status::Imported, &vec!["outer".into()])
    );
    assert_eq!(
        studio.db.get::<CreationGraph>("outer").unwrap().result::<Parts>().unwrap().sum,
        4.0
    );
}

#[test]
fn a_wire_finds_a_keyed_item_by_its_key() {
    let (studio, mut graph, mut sheet) =
        (Studio::new(), CreationGraph::default(), Texture::default());
    sheet.sprites = vec![Sprite::default(); 2];
    (sheet.sprites[1].name, sheet.sprites[1].size) = ("0".into(), [4, 9]);
    graph
        .set_input("sheet", sheet)
        .add_node("plain", Parts::default())
        .add_output("parts", "plain");
    let run = |graph: &CreationGraph| Evaluator::new(&studio.db).run_graph(&studio.db, graph);
    assert_eq!(
        run(graph.connect("sheet.sprites.0.size[1]", "plain.sum"))
            .unwrap()
            .get::<Parts>("parts")
            .unwrap()
            .sum,
        9.0
    );
    assert_mentions(
        run(graph.connect("sheet.sprites.hat.size[1]", "plain.sum")).unwrap_err(),
        &["`plain`", "hat"],
    );
}

#[test]
fn check_names_the_node_of_each_fault() {
    type Spoil = fn(&mut CreationGraph) -> &mut CreationGraph;
    let cases: [(Spoil, &str); 12] = [
        (
            |it| it.add_node("size", Resize::default()).connect("a", "size.bitmap"),
            "the node `size`: `bitmap` takes a `std.Bitmap`, but the wire from `a` brings a `std.Number`",
        ),
        (
            |it| it.add_node("both", Combine::default()),
            "the node `both`: its inputs `left` and `right` have no wires",
        ),
        (|it| it.connect("c", "b.amount"), "the node `c`: it is in a cycle: c -> b -> c"),
        (|it| it.connect("a", "a.to"), "the node `a`: it is in a cycle: a -> a"),
        (
            |it| it.connect("stat", "a.to"),
            "the wire `a.to`: there is no node or input `stat`; did you mean `start`?",
        ),
        (
            |it| it.connect("a", "b.amont"),
            "the node `b`: `Add` has no field `amont`; did you mean `amount`?",
        ),
        (|it| it.connect("a[", "b.to"), "the wire `b.to`"),
        (|it| it.add_node("start", Number(1.0)), "the node `start`: an input has this name too"),
        (
            |it| it.add_node("p", Parts::default()).add_output("x", "p.sum"),
            "the output `x`: it is a `f64`",
        ),
        (
            |it| it.add_node("me", Subgraph::of("bad")),
            "the node `me`: a graph contains itself: bad -> bad",
        ),
        (
            |it| it.add_node("sub", Subgraph::of("chain")).connect("a", "sub.begin"),
            "the node `sub`: `chain` has no input `begin`",
        ),
        (|it| it.add_node("sub", Subgraph::default()), "the node `sub`: its `graph` is not set"),
    ];
    for (spoil, message) in cases {
        let mut studio = with_chain();
        studio.db.add(spoil(&mut chain()).clone(), NewAsset::named("Bad").id("bad")).unwrap();
        let found = errors(&studio.db);
        assert!(found.len() == 1 && found[0].starts_with(message), "{found:?} for {message}");
        assert_mentions(Evaluator::new(&studio.db).run(&studio.db, "bad").unwrap_err(), &[message]);
    }
}

#[test]
fn a_fault_is_reported_once_at_its_line_and_a_template_may_lack_inputs() {
    let mut studio = with_chain();
    studio.db.derive("chain", "Child").unwrap();
    studio.db.set("chain", "nodes.loose", json(r#"{"$type": "Add"}"#)).unwrap();
    studio.db.save().unwrap();
    studio.reopen();
    let problems = studio.db.check();
    assert_eq!((problems.len(), problems[0].error.asset().unwrap().as_str()), (1, "chain"));
    assert_mentions(problems[0].error.source_line().unwrap(), &["loose"]);

    let template = studio.db.copy_as_template("chain", "Unfinished").unwrap();
    studio.db.set("chain", "nodes", json(r#"{"$remove": ["loose"]}"#)).unwrap();
    assert_eq!(errors(&studio.db), [""; 0]);
    studio.db.derive(template, "Still Unfinished").unwrap();
    assert_eq!(errors(&studio.db).len(), 1);
}

#[test]
fn a_failing_node_names_itself_and_leaves_the_last_good_output() {
    let mut studio = with_chain();
    studio.reimport();
    for (amount, cause) in [(13, "unlucky"), (66, "worse")] {
        studio.db.set("chain", "nodes.b.amount", amount).unwrap();
        let report = studio.reimport().remove(0);
        assert_mentions(&report.graph_errors[0], &["chain", "the node `b` failed", cause]);
        assert_eq!((report.status, stored(&studio.db, "chain")), (Status::Failed, 13.0));
        assert_eq!(Import::changed().rebuild(&studio.db).unwrap()[0].severity, Severity::Error);
        assert_mentions(
            studio.db.pack(studio.path("a.pack"), &PackOptions::default()).unwrap_err(),
            &["`b`"],
        );
    }
    studio.db.set("chain", "nodes.b.amount", 2).unwrap();
    studio.db.set("chain", "wires", json(r#"{"c.amount": "start"}"#)).unwrap();
    studio.reimport();
    assert_eq!(stored(&studio.db, "chain"), 23.0);
    studio
        .db
        .set("chain", "inputs.start", json(r#"{"$type": "std.Number", "$value": 500}"#))
        .unwrap();
    assert_mentions(
        &studio.reimport()[0].graph_errors[0],
        &["the node `c` failed: `amount`", "100"],
    );
}

#[test]
fn a_game_runs_a_graph_from_a_pack_with_its_own_inputs_and_writes_nothing() {
    let (mut studio, mut graph) = (Studio::new(), CreationGraph::default());
    graph
        .set_input("height", Number(1.0))
        .add_node("shape", Primitive::default())
        .add_node("draw", Draw::default());
    graph
        .connect("height", "shape.size[1]")
        .connect("shape", "draw.mesh")
        .add_output("model", "draw");
    graph.add_node("where", PlatformLength {}).add_output("letters", "where");
    let base = studio.db.add(graph, NewAsset::named("Base").template()).unwrap();
    studio.db.derive(base, NewAsset::named("Tower").id("tower")).unwrap();
    studio.reimport();
    studio
        .db
        .pack(studio.path("game.pack"), &PackOptions::default().platform("web").roots(["tower"]))
        .unwrap();
    assert_eq!(stored(&studio.db, "tower"), 0.0);
    studio.remove("content");

    let game = Database::open(studio.path("game.pack")).unwrap();
    let (evaluator, mut tower) =
        (Evaluator::new(&game).threads(1), CreationGraph::clone(&game.get("tower").unwrap()));
    let made = evaluator.run_graph(&game, tower.set_input("height", Number(8.0))).unwrap();
    let model = made.get::<Model>("model").unwrap();
    let geometry =
        model.mesh.ranges[0].geometry(&evaluator.read(&model.mesh.buffer).unwrap()).unwrap();
    assert_eq!(
        (model.calls[0].bounds[1], geometry.indices.len(), stored(&game, "tower")),
        ([0.5, 4.0, 0.5], 36, 3.0)
    );
    assert_eq!(
        (evaluator.run_graph(&game, &tower).unwrap().ran.len(), studio.files("")),
        (0, vec!["game.pack".to_owned()])
    );
}

#[test]
fn a_tool_without_the_nodes_checks_their_wires_and_packs_their_stored_results() {
    let mut studio = with_chain();
    studio.reimport();
    studio.db.sync().unwrap();
    let mut registry = Registry::linked().unwrap();
    registry.unregister::<Add>();
    let mut tool = Database::options().registry(registry).open(studio.path("content")).unwrap();
    tool.pack(studio.path("a.pack"), &PackOptions::default().platform("web")).unwrap();
    assert_eq!(stored(&Database::open(studio.path("a.pack")).unwrap(), "chain"), 13.0);
    tool.set("chain", "nodes.a.amount", 7).unwrap();
    assert_mentions(
        &Import::changed().run(&mut tool).unwrap()[0].warnings[0],
        &["`Add`", "game's own binary"],
    );
    assert_eq!(
        tool.pack(studio.path("a.pack"), &PackOptions::default()).unwrap_err().kind(),
        ErrorKind::UnknownType
    );
    tool.set("chain", "wires", json(r#"{"$remove": ["b.to"]}"#)).unwrap();
    assert_eq!(errors(&tool), ["the node `b`: its input `to` has no wire"]);
}

#[test]
fn long_chains_run_and_exploding_subgraphs_are_refused() {
    let (mut studio, mut long) = (with_chain(), chain());
    for number in 0..5000 {
        let from = if number == 0 { "c".to_owned() } else { format!("n{}", number - 1) };
        long.add_node(&format!("n{number}"), Add::default())
            .connect(&from, &format!("n{number}.to"));
    }
    let made = Evaluator::new(&studio.db)
        .run_graph(&studio.db, long.add_output("total", "n4999"))
        .unwrap();
    assert_eq!(made.get("total"), Some(&Number(5013.0)));

    let mut inner = "chain".into();
    for _ in 0..30 {
        let mut graph = CreationGraph::default();
        graph.add_node("a", Subgraph::of(&inner)).add_node("b", Subgraph::of(&inner));
        inner = studio.db.add(graph, "Twice").unwrap();
    }
    assert_eq!(
        Evaluator::new(&studio.db).run(&studio.db, inner).unwrap_err().kind(),
        ErrorKind::Limit
    );
}

#[test]
fn the_built_in_graphs_are_read_only_and_no_part_of_the_project() {
    let mut studio = Studio::new();
    assert_eq!(
        studio.db.set("std.texture", "packs_only_results", Value::from(false)).unwrap_err().kind(),
        ErrorKind::ReadOnly
    );
    studio.db.sync().unwrap();
    studio.db.reload().unwrap();
    assert_eq!(
        (studio.db.check(), studio.db.unused(), studio.files("content/main/assets")),
        (vec![], vec![], vec![])
    );
    studio.db.pack(studio.path("a.pack"), &PackOptions::default()).unwrap();
    assert!(Database::open(studio.path("a.pack")).unwrap().info("std.mesh").is_err());

    studio.db.derive("std.mesh", NewAsset::named("Own").id("own")).unwrap();
    studio.db.set("own", "packs_only_results", false).unwrap();
    studio.db.pack(studio.path("a.pack"), &PackOptions::default().package("main")).unwrap();
    let game = Database::open(studio.path("a.pack")).unwrap();
    assert!(
        game.info("std.texture").is_err()
            && Evaluator::new(&game).run(&game, "own").unwrap().ran.len() == 6
    );

    studio.write("content/main/assets/a.json", r#"{"id": "std.skin", "type": "std.Entity"}"#);
    studio.reopen();
    assert_eq!(
        (studio.db.check()[0].error.kind(), &*studio.db.info("std.skin").unwrap().package),
        (ErrorKind::Duplicate, "std")
    );
}
