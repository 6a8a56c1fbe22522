//! Hands a frame to arrow-rs.

use arrow_array::cast::AsArray;
use arrow_array::ffi_stream::{ArrowArrayStreamReader, FFI_ArrowArrayStream};
use arrow_array::{Array, types::Float64Type};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let document = brine::load_file(std::env::args().nth(1).ok_or("name a file")?)?;
    let table = document.root().get("shop")?.table()?;
    for note in table.notes() {
        eprintln!("{note}");
    }
    let mut stream = FFI_ArrowArrayStream::empty();
    // SAFETY: this is an ArrowArrayStream, and it holds nothing yet.
    unsafe { table.export_stream(&mut stream)? };
    drop((table, document));

    for batch in ArrowArrayStreamReader::try_new(stream)? {
        let batch = batch?;
        batch.columns().iter().try_for_each(|column| column.to_data().validate_full())?;
        let names: Vec<_> = batch.schema().fields().iter().map(|field| field.name().clone()).collect();
        let prices = batch.column(1).as_primitive::<Float64Type>();
        println!("{} rows of {}", batch.num_rows(), names.join(" "));
        println!("{} {}, {} null", batch.column(0).as_string::<i64>().value(0), prices.value(0), prices.null_count());
    }
    Ok(())
}
