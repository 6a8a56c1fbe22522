//! Writes an instance of each kind of Python class to standard output. The classes are those of a module `shapes`.

use serde::Serialize;

#[derive(Serialize)]
enum Shape {
    #[serde(rename = "class:shapes.Plain")]
    Plain { x: i32, label: &'static str },
    #[serde(rename = "class:shapes.Slotted,slots")]
    Slotted { x: i32, label: &'static str },
    #[serde(rename = "class:shapes.Frozen,state")]
    Frozen { x: i32, label: &'static str },
    #[serde(rename = "class:shapes.Pair,args")]
    Pair(i32, &'static str),
    #[serde(rename = "class:shapes.Model,pydantic")]
    Model { x: i32, label: &'static str },
    #[serde(rename = "class:shapes.OldModel,pydantic1")]
    OldModel { x: i32, label: &'static str },
}

#[derive(Serialize)]
#[serde(rename = "class:shapes.Color,args", rename_all = "lowercase")]
enum Color {
    Red,
}

fn main() -> brine::Result<()> {
    let (x, label) = (7, "seven");
    let shapes = (
        Shape::Plain { x, label },
        Shape::Slotted { x, label },
        Shape::Frozen { x, label },
        Shape::Pair(x, label),
        Shape::Model { x, label },
        Shape::OldModel { x, label },
        Color::Red,
        (x, label),
    );
    brine::to_writer(std::io::stdout(), &shapes)
}
