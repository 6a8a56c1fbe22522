//! The hand-over to arrow-rs is tested in tests/interop, so that this crate needs no Arrow.

use crate::{document, fails};
use brine::{ErrorCode, TableOptions};

#[cfg(feature = "serde")]
#[test]
fn a_frame_deserializes_into_rows() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Sale {
        price: Option<f64>,
        sold: Option<u8>,
        size: Option<String>,
    }
    let samples = document("tables/samples.pkl");
    let sales: Vec<Sale> = brine::from_value(samples.root().get("shop").unwrap()).unwrap();
    assert_eq!(sales[0], Sale { price: Some(2.5), sold: Some(3), size: Some("s".into()) });
    assert_eq!(sales[1], Sale { price: None, sold: None, size: Some("l".into()) });
    assert_eq!(sales.len(), 3);
}

#[cfg(feature = "serde")]
#[test]
fn a_frame_keeps_its_attributes_where_no_type_is_named() {
    use serde_json::{Value, json};
    let rare = document("tables/rare.pkl");
    let frame = rare.root().get("attrs").unwrap();
    assert_eq!(brine::from_value::<Vec<Value>>(frame).unwrap(), [json!({"a": 1})]);
    assert_eq!(brine::from_value::<Value>(frame).unwrap()["attrs"], json!({"unit": "kg"}));
}

#[test]
fn an_empty_choice_of_columns_gives_none() {
    let samples = document("tables/samples.pkl");
    let shop = TableOptions::new().columns([""; 0]).read(samples.root().get("shop").unwrap()).unwrap();
    assert_eq!((shop.row_count(), shop.names().len()), (3, 0));
}

#[test]
fn a_table_has_names_and_notes() {
    let samples = document("tables/samples.pkl");
    let shop = TableOptions::new().columns(["sold", "item"]).read(samples.root().get("shop").unwrap()).unwrap();
    let odd = samples.root().get("unknown array").unwrap().table().unwrap();
    fails(samples.root().table(), ErrorCode::WrongType);
    drop(samples);
    assert_eq!(shop.row_count(), 3);
    assert_eq!(shop.names(), ["sold", "item"]);
    assert_eq!(odd.notes(), ["left out column 'odd': brine does not know the array class shop.Money"]);
}
