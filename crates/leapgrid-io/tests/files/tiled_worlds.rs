//! Tiled worlds and folders of maps, and `level:` places.

use leapgrid::Cell;
use leapgrid_io::{ErrorKind, Format, Map, PlaceSpec, ReadOptions, Result, WarningKind};

use crate::tiled::{layer, open, wall};
use crate::{assert_says, drawn, message, refusal, warnings};

/// A map of 2 by 2 cells of 10 pixels, with a layer `a`.
fn room(tiles: &str, more: &str) -> String {
    format!(
        "<map width='2' height='2' tilewidth='10' tileheight='10'>{}{more}</map>",
        layer("a", tiles)
    )
}

fn world(maps: &[(&str, i32, i32)]) -> String {
    let entries =
        maps.iter().map(|(name, x, y)| format!(r#"{{"fileName":"{name}","x":{x},"y":{y}}}"#));
    format!(r#"{{"maps":[{}],"type":"world"}}"#, Vec::from_iter(entries).join(","))
}

/// Opens the folder `maps`, which must read alike from disk and from memory.
fn open_folder(files: &[(&str, &str)], options: &ReadOptions) -> Result<Map> {
    let files = Vec::from_iter(files.iter().map(|&(name, text)| (name, text.as_bytes())));
    let (folder, _, memory) = crate::memory::stores(&files);
    let on_disk = Map::open(folder.path().join("maps"), options);
    let in_memory = Map::open("maps", &options.clone().in_files(memory));
    assert_eq!(on_disk.as_ref().map(drawn).ok(), in_memory.as_ref().map(drawn).ok());
    in_memory
}

fn cells(map: &Map, place: &str) -> Result<Vec<(usize, usize)>> {
    Ok(map.place(&place.parse()?)?.iter().map(|cell| (cell.row, cell.col)).collect())
}

#[test]
fn a_world_puts_each_map_at_its_nearest_cell() {
    let world = world(&[("west.tmx", -20, -10), ("in/east.tmx", 1, -1)]);
    let (west, east) = (
        room("1,0,0,0", ""),
        room("0,0,0,1", "<objectgroup><object name='b' x='5' y='15'/></objectgroup>"),
    );
    let files = [("w.world", &world[..]), ("west.tmx", &west), ("in/east.tmx", &east)];
    let map = open(&files, &ReadOptions::new().gap("layer:a")).unwrap();
    assert_eq!((drawn(&map), map.format()), ("~.##/..../##.~".into(), Format::Tiled));
    assert_eq!((map.files().len(), warnings(&map)), (3, vec![]));
    assert_eq!(map.cell_at(-20.0, -10.0).unwrap(), Cell::new(0, 0));
    assert_eq!(cells(&map, "level:east").unwrap(), [(1, 2), (1, 3), (2, 2), (2, 3)]);
    assert_eq!(cells(&map, "level:east#1,0").unwrap(), [(2, 2)]);
    assert_eq!(cells(&map, "object:b#level=east").unwrap(), [(2, 2)]);
    assert_says(message(cells(&map, "level:north")), "no level 'north': it has west, east");
    assert_says(message(cells(&map, "level:east#0,2")), "off that level, which has 2 rows");
    let contents = map.level_contents().unwrap().unwrap();
    assert_eq!(
        contents.levels,
        [("west".into(), Cell::new(0, 0)), ("east".into(), Cell::new(1, 2))]
    );
    assert_eq!(contents.layers[0].values, [(1, None, 2)]);

    assert_eq!(drawn(&open(&files, &wall("level:west")).unwrap()), "####/##../##..");
    assert_eq!(drawn(&open(&files, &wall("layer:a").level("east")).unwrap()), "../.#");
    assert_says(message(open(&files, &wall("layer:a").level("x"))), "no map 'x', only west, east");
    assert_says(refusal(&world, &wall("layer:a")), "give the world by its path");
}

#[test]
fn patterns_place_maps_by_the_numbers_in_their_names() {
    let with = |regexp: &str| {
        let world = format!(
            r#"{{"maps":[{{"fileName":"hub.tmx"}}],"patterns":[{{"regexp":"{regexp}",
            "multiplierX":20,"multiplierY":-20,"offsetX":20}}]}}"#
        );
        let (plain, marked) = (room("0,0,0,0", ""), room("1,0,0,0", ""));
        let files = [
            ("w.world", &world[..]),
            ("hub.tmx", &plain),
            ("m00_0.tmx", &marked),
            ("m-1_1.tmx", &plain),
            ("notes.txt", ""),
        ];
        open(&files, &ReadOptions::new().gap("layer:a"))
    };
    assert_eq!(drawn(&with(r"m(-?\\d+)_(\\d+)\\.tmx").unwrap()), "..##/..##/..~./....");
    for (regexp, cause) in [
        ("m(", "its pattern 'm(' is faulty"),
        ("m(.)", "must capture two numbers"),
        ("(h)(u)", "does not capture two numbers in 'hub.tmx'"),
        ("x(.)(.)", "matches no file"),
    ] {
        assert_says(message(with(regexp)), cause);
    }
}

#[test]
fn isometric_maps_meet_as_they_do_on_the_screen() {
    let diamond =
        room("1,0,0,0", "").replace("tilewidth='10'", "orientation='isometric' tilewidth='20'");
    let world = world(&[("a.tmx", 0, 0), ("b.tmx", 20, 10)]);
    let files = [("w.world", &world[..]), ("a.tmx", &diamond), ("b.tmx", &diamond)];
    assert_eq!(drawn(&open(&files, &wall("layer:a")).unwrap()), "#.#./....");
}

#[test]
fn a_folder_stacks_its_maps_in_order_of_name() {
    let json = r#"{"width":3,"height":1,"tilewidth":10,"tileheight":10,"layers":[
        {"type":"tilelayer","name":"a","data":[0,0,1]}]}"#;
    let infinite = "<map infinite='1' tilewidth='10' tileheight='10'><layer name='a'>
        <data encoding='csv'><chunk x='-8' y='-8' width='1' height='1'>1</chunk></data></layer></map>";
    let first = room("1,0,0,0", "");
    let files = [
        ("maps/b.json", json),
        ("maps/a.TMX", &first),
        ("maps/c.tmx", infinite),
        ("maps/tiles.json", r#"{"tilewidth":10,"type":"tileset"}"#),
        ("maps/save.json", "[1, 2"),
        ("maps/._a.tmx", "\0"),
        ("maps/old/d.tmx", ""),
        ("maps/tileset.tif", ""),
    ];
    let map = open_folder(&files, &ReadOptions::new().gap("layer:a")).unwrap();
    assert_eq!(drawn(&map), "~.#/..#/###/..~/###/~##");
    assert_eq!(cells(&map, "level:b#0,2").unwrap(), [(3, 2)]);
    let others = open_folder(&[("maps/a.csv", "1,2")], &wall("1")).unwrap_err();
    assert_eq!(others.kind(), ErrorKind::Unsupported);
    assert_says(others.to_string(), "maps: this folder holds no Tiled map");
}

#[test]
fn nothing_reaches_out_of_its_own_map() {
    let objects = "<objectgroup name='b'><object x='10' y='10' width='90' height='90'/>
        <object x='5' y='35'/><object x='5' y='15'><polyline points='0,0 0,90 -90,90'/></object>
        </objectgroup>";
    let (first, second) = (room("0,0,0,0", objects), room("0,0,0,0", ""));
    let files = [("maps/a.tmx", &first[..]), ("maps/b.tmx", &second)];
    assert_eq!(
        drawn(&open_folder(&files, &ReadOptions::new().gap("layer:b")).unwrap()),
        "../~~/##/../.."
    );
}

#[test]
fn each_map_numbers_the_tiles_of_a_shared_tileset_in_its_own_way() {
    let tileset = "<tileset><tile id='0' type='Rock'><objectgroup><object width='10' height='10'/>
        </objectgroup></tile></tileset>";
    let using =
        |first| room("1,2,0,0", &format!("<tileset firstgid='{first}' source='../set.tsx'/>"));
    let files = [("maps/a.tmx", &using(1)[..]), ("maps/b.tmx", &using(2)), ("set.tsx", tileset)];
    for place in ["tile:class=Rock", "layer:a#shapes"] {
        assert_eq!(drawn(&open_folder(&files, &wall(place)).unwrap()), "#./../##/.#/..");
    }
    let by_number = open_folder(&files, &wall("layer:a#1")).unwrap();
    assert_says(by_number.warnings()[0].to_string(), "list their tilesets differently");
}

#[test]
fn a_layer_of_objects_in_another_case_and_a_thin_shape_give_warnings() {
    let with =
        |name| room("0,0,0,0", &format!("<objectgroup name='{name}'><object/></objectgroup>"));
    let files = [("maps/a.tmx", &with("Walls")[..]), ("maps/b.tmx", &with("walls"))];
    let map = open_folder(&files, &wall("layer:Walls")).unwrap();
    assert_says(map.warnings()[0].to_string(), "have no layer 'Walls': b");

    let thin = "<tileset><tile id='0'><objectgroup><object width='2' height='20'/></objectgroup></tile></tileset>";
    let map = open(&[("m.tmx", &room("1,0,0,0", thin))], &wall("layer:a#shapes")).unwrap();
    assert_says(map.warnings()[0].to_string(), "a collision shape at");
}

#[test]
fn overlapping_maps_and_a_layer_that_one_lacks_give_warnings() {
    let world = world(&[("a.tmx", 0, 0), ("b.tmx", 10, 0)]);
    let (one, other) = (room("1,0,0,0", ""), room("0,1,0,0", "").replace("'a'", "'A'"));
    let map =
        open(&[("w.world", &world), ("a.tmx", &one), ("b.tmx", &other)], &wall("layer:a")).unwrap();
    assert_eq!(warnings(&map), [WarningKind::Layout, WarningKind::EmptyPlace]);
    assert_says(map.warnings()[1].to_string(), "have no layer 'a': b");
}

#[test]
fn a_faulty_map_is_an_error_that_names_its_file() {
    let good = room("0,0,0,0", "");
    let both = world(&[("a.tmx", 0, 0), ("b.tmx", 20, 0)]);
    for (other, cause) in [
        (&good[..60], "the XML is cut short"),
        ("", "the file is empty"),
        (&room("0", ""), "layer 'a': the data holds 1 tile"),
        (&good.replace("'10'", "'16'"), "its tiles are 16 by 16 pixels, but those of"),
        (&good.replace("<map", "<map orientation='isometric'"), "its tiles are isometric"),
    ] {
        let files = [("maps/w.world", &both[..]), ("maps/a.tmx", &good), ("maps/b.tmx", other)];
        for outcome in [open(&files, &wall("layer:a")), open_folder(&files, &wall("layer:a"))] {
            assert_says(message(outcome), &format!("b.tmx: {cause}"));
        }
    }
    for (world, cause) in [
        (both, "w.world: its map 'b.tmx' cannot be read"),
        (world(&[("a.tmx", 0, 0), ("in/../a.tmx", 20, 0)]), "a.tmx twice"),
        (world(&[("a.tmx", 0, 0), ("in/a.tmx", 20, 0)]), "would both be the level 'a'"),
        (world(&[("w.world", 0, 0)]), "this is a world, not a map"),
        (world(&[]), "w.world: the world holds no map"),
        (world(&[("a.tmx", 0, 0)]).replace(":0", ":1e300"), "a.tmx: the map lies too far"),
    ] {
        let files = [("w.world", &world[..]), ("a.tmx", &good), ("in/a.tmx", &good)];
        assert_says(message(open(&files, &wall("layer:a"))), cause);
    }
    for (other, cause) in [
        (("maps/a.tmj", "{}"), "would both be the level 'a'"),
        (("maps/b.json", r#"{"height":2,"layers":["#), "b.json: line 1"),
        (("maps/b.json", r#"{"vers"#), "b.json: line 1"),
        (("maps/b.json", ""), "b.json: the file is empty"),
    ] {
        assert_says(message(open_folder(&[("maps/a.tmx", &good), other], &wall("layer:a"))), cause);
    }
}

#[test]
fn a_lone_map_is_the_level_of_its_files_name() {
    let file = room("1,0,0,0", "");
    assert_eq!(drawn(&open(&[("cave.tmx", &file)], &wall("level:cave#1,0")).unwrap()), "../#.");
    assert_says(refusal(&file, &wall("level:cave")), "give the map by its path");
    for text in ["level:cave", "level:cave#1,0"] {
        assert_eq!(text.parse::<PlaceSpec>().unwrap().to_string(), text);
    }
    assert_says(message("level:cave#1".parse::<PlaceSpec>()), "after # give ROW,COL");
}
