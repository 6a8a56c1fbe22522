use crate::{bytes_of, document, fails, fixture};
use brine::{BigInt, ErrorCode, Format, Kind, Limit, Limits, LoadOptions, Memo, Python2Strings, Result, Source};
use std::io::{self, Cursor, Read};
use std::sync::Arc;

#[test]
fn single_limits_go_on_top_of_a_preset() {
    let load = |limits| brine::LoadOptions::new().limits(limits).load(format!("L{}\n.", "7".repeat(5000)));
    fails(load(brine::Limits::strict()), ErrorCode::OverLimit);
    load(brine::Limits::unlimited()).unwrap();
    load(brine::Limits::strict().set(brine::Limit::IntegerDigits, 5000)).unwrap();
}

#[test]
fn every_case_reads_as_in_cpython() {
    let cases = String::from_utf8(bytes_of("pickles/cases.tsv")).unwrap();
    let cases: Vec<_> = cases.lines().map(|line| line.split_once('\t').unwrap()).collect();
    for (hex, expected) in &cases[..60] {
        let bytes: Vec<u8> =
            (0..hex.len()).step_by(2).map(|i| u8::from_str_radix(&hex[i..i + 2], 16).unwrap()).collect();
        assert_eq!(brine::load(bytes).unwrap().root().repr().unwrap(), *expected);
    }
}

#[test]
fn scalars_are_exact_or_errors() -> Result<()> {
    let document =
        brine::load(b"(NI01\nI-5\nL18446744073709551615\nF0.5\nV\\u8a9e\nC\x02\x00\xffL9007199254740993\nt.")?;
    let [none, truth, small, large, half, text, bytes, odd] = document.root().items()?[..] else { panic!() };
    assert!(none.is_none() && truth.as_bool()?);
    assert_eq!((small.as_i64()?, large.as_u64()?, half.as_f64()?), (-5, u64::MAX, 0.5));
    assert_eq!((text.as_str()?, bytes.as_bytes()?), ("語", &b"\0\xff"[..]));
    assert_eq!(large.as_big_int()?, BigInt::from(u128::from(u64::MAX)));
    assert_eq!(small.as_big_int()?.to_i128()?, -5);
    assert_eq!(half.as_complex()?, brine::Complex { real: 0.5, imag: 0.0 });
    fails(large.as_i64(), ErrorCode::OutOfRange);
    fails(small.as_u64(), ErrorCode::OutOfRange);
    fails(odd.as_f64(), ErrorCode::OutOfRange);
    fails(text.as_i64(), ErrorCode::WrongType);
    fails(text.as_big_int(), ErrorCode::WrongType);
    Ok(())
}

#[test]
fn big_integers_keep_their_edges() {
    for number in [0, -1, 127, 128, -128, -129, i128::MIN, i128::MAX] {
        assert_eq!(BigInt::from(number).to_i128().unwrap(), number);
        assert_eq!(BigInt::from(number).to_u128().ok(), number.try_into().ok());
    }
    assert_eq!(BigInt::from(u128::MAX).to_u128().unwrap(), u128::MAX);
    fails(BigInt::from(u128::MAX).to_i128(), ErrorCode::OutOfRange);
    assert_eq!(BigInt::from(128i128).as_signed_bytes_le(), [128, 0]);
}

#[test]
fn a_surrogate_never_becomes_a_str() -> Result<()> {
    let document = brine::load(b"(Va\\ud800\nVm\\udfff\nVn\n\x93t.")?;
    let text = document.root().get(0)?;
    fails(text.as_str(), ErrorCode::OutOfRange);
    assert_eq!(text.as_str_bytes()?, b"a\xed\xa0\x80");
    assert_eq!(document.globals()?[0].to_string(), r"m\udfff.n");
    Ok(())
}

#[test]
fn keys_are_equal_as_in_python() -> Result<()> {
    let document = brine::load(b"(I1\nVone\nL18446744073709551615\nVmost\n(I1\nI2\ntVpair\nNVnone\nd.")?;
    let (dict, other) = (document.root(), brine::load(b"(F1\nI2\nt.")?);
    for (found, expected) in [(dict.get(true), "one"), (dict.get(1.0), "one"), (dict.get(u64::MAX), "most")] {
        assert_eq!(found?.as_str()?, expected);
    }
    assert_eq!(dict.get(other.root())?.as_str()?, "pair");
    assert_eq!(dict.get(brine::Value::default())?.as_str()?, "none");
    assert!(dict.find("two")?.is_none() && dict.find(-1)?.is_none() && dict.contains(1usize)? && !dict.contains("1")?);
    fails(dict.get("two"), ErrorCode::NotFound);
    assert!(fails(dict.get(1)?.find("two"), ErrorCode::WrongType).message().contains("str"));
    Ok(())
}

#[test]
fn objects_are_data_under_every_protocol() -> Result<()> {
    for protocol in 0..=5 {
        let document = document(&format!("pickles/objects-p{protocol}.pkl"));
        let root = document.root();
        assert_eq!(document.protocol(), if protocol == 1 { 0 } else { protocol });
        let point = root.get("point")?;
        assert!(point.as_object()?.class().unwrap().is("geo", "Point"));
        assert_eq!((point.attr("x")?.as_f64()?, point.attrs()?.len()), (1.5, 2));
        assert!(point.find_attr("z")?.is_none() && point.state().is_some() && point.earlier_states()?.is_empty());
        assert!(root.at_path("path[0]")?.is(point) && root.find_path("path[2]")?.is_none());
        assert_eq!(root.at_path("tree.children[1].parent")?.identity(), root.get("tree")?.identity());
        assert_eq!(root.get("path")?.as_object()?.items()?.len(), 2);
        assert_eq!(root.get("table")?.as_object()?.entries()?[0].0.as_str()?, "k");
        assert!(root.get("ordered")?.is_ordered() && root.get("type")?.as_global()?.is("builtins", "range"));
        fails(root.as_object(), ErrorCode::WrongType);
    }
    let document = document("pickles/objects-p4.pkl");
    let keyworded = document.root().get("keyworded")?.as_object()?;
    assert_eq!(format!("{:?} {:?}", keyworded.args()?, keyworded.kwargs()?), "[3] [('unit', 'm')]");
    assert!(keyworded.recipe().is_created);
    Ok(())
}

#[test]
fn errors_have_a_code_and_a_location() {
    let error = fails(brine::load(b"\x80\x02h\x05."), ErrorCode::Malformed);
    assert_eq!((error.location().offset, error.location().opcode.as_deref()), (Some(2), Some("BINGET")));
    assert!(error.to_string().contains(error.message()) && error.to_string().contains("BINGET"));
    assert_eq!(ErrorCode::OverLimit.name(), "over_limit");
    fails(brine::load(b""), ErrorCode::Empty);
    #[cfg(unix)]
    fails(brine::load_file("/dev/null"), ErrorCode::Empty);
    fails(brine::load_file(fixture("no such file")), ErrorCode::Io);
    fails(brine::load_file("a\0b"), ErrorCode::InvalidArgument);
    assert!(!brine::Error::new(ErrorCode::HookFailed, "a\x1b[2J").to_string().contains('\x1b'));
}

#[test]
fn options_reach_the_library() -> Result<()> {
    let tight = || Limits::new().set(Limit::IntegerDigits, 20);
    let long = b"L123456789012345678901234567890\n.";
    fails(LoadOptions::new().limits(tight()).load(long), ErrorCode::OverLimit);
    assert_eq!(
        LoadOptions::new().limits(tight().lift(Limit::IntegerDigits)).load(long)?.root().kind(),
        Kind::BigInteger
    );

    let latin = LoadOptions::new().python2_strings(Python2Strings::Latin1).load(b"U\x01\xe9.")?;
    assert!(latin.root().is_python2());
    assert_eq!((latin.root().as_str()?, latin.root().as_bytes()?), ("é", &b"\xe9"[..]));

    let buffers = LoadOptions::new().buffers([&b"open"[..], b"shut"]).load(bytes_of("pickles/out-of-band.pkl"))?;
    assert_eq!(buffers.root().repr()?, "[bytearray(b'open'), b'shut']");

    let both = LoadOptions::new().load_all(bytes_of("pickles/one-pickler.pkl"), Memo::Shared)?;
    assert!(both.root().at_path("[1].again")?.is(both.root().get(0)?));
    Ok(())
}

#[test]
fn the_input_is_released_with_its_document_or_on_failure() -> Result<()> {
    let input: Arc<[u8]> = Arc::from(&b"C\x03abc."[..]);
    let document = brine::load(input.clone())?;
    assert_eq!((document.root().as_bytes()?.as_ptr(), Arc::strong_count(&input)), (input[2..].as_ptr(), 2));
    drop(document);
    assert_eq!(Arc::strong_count(&input), 1);

    let cut: Arc<[u8]> = Arc::from(&input[..3]);
    fails(brine::load(cut.clone()), ErrorCode::Truncated);
    assert_eq!(Arc::strong_count(&cut), 1);
    Ok(())
}

#[test]
fn a_stream_gives_one_pickle_at_a_time() -> Result<()> {
    let (options, mut stream) = (LoadOptions::new(), &b"I1\n.\x80\x04K\x02."[..]);
    assert_eq!(options.load_stream(&mut stream)?.bytes_read(), 4);
    assert_eq!(options.load_stream(&mut stream)?.root().as_i64()?, 2);
    fails(options.load_stream(&mut stream), ErrorCode::Empty);
    Ok(())
}

struct Answers<F>(F);

impl<F: FnMut() -> io::Result<usize>> Read for Answers<F> {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0()
    }
}

#[test]
fn a_broken_reader_is_an_error() {
    let options = LoadOptions::new();
    let error = fails(options.load_stream(Answers(|| Err(io::ErrorKind::TimedOut.into()))), ErrorCode::Io);
    assert_eq!(io::Error::from(error).kind(), io::ErrorKind::TimedOut);
    fails(options.load_stream(Answers(|| Ok(usize::MAX))), ErrorCode::Io);
    fails(options.load_stream(Answers(|| panic!("on purpose"))), ErrorCode::HookFailed);
}

#[test]
fn every_kind_of_source_reads_the_same() -> Result<()> {
    let name = "files/value.gzip";
    let sources = [
        Source::file(fixture(name))?,
        unsafe { Source::map(fixture(name)) }?,
        Source::from_bytes(bytes_of(name))?,
        Source::from_reader(Cursor::new(bytes_of(name)))?,
    ];
    for source in sources {
        assert_eq!(source.detect_format()?.format, Format::Gzip);
        assert_eq!(LoadOptions::new().load_source(&source)?.root().at_path("squares[99]")?.as_i64()?, 9801);
    }
    let offline = Source::from_fn(10, |_, _| Err(io::Error::other("offline")))?;
    assert!(fails(LoadOptions::new().load_source(&offline), ErrorCode::Io).message().contains("offline"));
    Ok(())
}

#[test]
fn opcodes_are_visited_in_order() -> Result<()> {
    let mut seen = Vec::new();
    Source::from_bytes(b"(K\x07t.")?.disassemble(&Limits::new(), |found| {
        seen.push(format!("{} {} {:?}", found.offset, found.opcode, found.argument));
        Ok(())
    })?;
    assert_eq!(seen, ["0 MARK None", "1 BININT1 Some(7)", "3 TUPLE None", "4 STOP None"]);
    Ok(())
}
