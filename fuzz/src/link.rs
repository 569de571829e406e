//! A game answers any messages that have its token, and goes on loading.

use std::io::{Read, Write};
use std::net::TcpStream;

use asset_registry::Asset;
use asset_registry::live::Game;
use asset_registry::pack::Pack;
use asset_registry::resources::Resources;
use serde_json::json;

use crate::garage::{self, ASSETS, Car};
use crate::{joined, parts, patch, shown};

pub fn seeds() -> Vec<Vec<u8>> {
    let replace = |id: &str, text: Option<&str>| json!({"$variant": "Replace", "files": [{"id": id, "text": text}]});
    let requests = [
        json!("Types"),
        json!({"$variant": "Content", "after": "base"}),
        json!({"$variant": "Set", "id": "rally", "path": "hubs.rear.radius", "value": r#"{"$add": 1}"#}),
        json!({"$variant": "Revert", "id": "rally", "path": "hubs"}),
        replace("rally", Some(garage::SECOND_FORMAT[0])),
        replace("heavy", Some(patch::PATCHES[0])),
        replace("street", None),
        json!("Instances"),
        json!({"$variant": "Inspect", "name": "player"}),
        json!({"$variant": "Run", "name": "player", "path": "hubs[0]", "action": "honk"}),
    ];
    let texts = requests.map(|request| request.to_string().into_bytes());
    texts.windows(2).map(|pair| joined(&[&pair[0], &pair[1]])).collect()
}

pub fn run(input: &[u8]) {
    let pack = Pack::reader().open_bytes(garage::pack()).unwrap();
    let resources =
        Resources::options().threads(0).start(garage::options().open_packs([pack]).unwrap());
    let handles = ASSETS.map(|(id, _)| resources.load::<dyn Asset>(id));
    let mut player = resources.instantiate::<Car>("rally").unwrap();
    let listener = resources.listen("127.0.0.1:0").unwrap();
    let url = listener.url();
    let mut frame = || {
        resources.update();
        shown(resources.with_database(|db| db.refresh(&mut player)));
        resources.show_instances(|instances| instances.add("player", &mut player));
    };
    std::thread::scope(|scope| {
        let tool = scope.spawn(|| ask(url, input));
        while !tool.is_finished() {
            frame();
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
    });
    frame();
    handles.iter().for_each(|handle| drop(shown(handle.wait())));
    resources.with_database(garage::read_all);
}

fn ask(url: &str, input: &[u8]) {
    let (address, token) = url.trim_start_matches("asset://").split_once('/').unwrap();
    let mut stream = TcpStream::connect(address).unwrap();
    for request in parts(input).into_iter().filter(|it| str::from_utf8(it).is_ok()).take(4) {
        let length = (request.len() as u32).to_le_bytes();
        stream.write_all(&[b"ASSETLV1", token.as_bytes(), &length, request].concat()).unwrap();
        let mut length = [0; 4];
        stream.read_exact(&mut length).unwrap();
        let mut reply = vec![0; u32::from_le_bytes(length) as usize];
        stream.read_exact(&mut reply).unwrap();
        shown(Err::<(), _>(String::from_utf8(reply).unwrap()));
    }
    shown(Game::connect(url).unwrap().content());
}
