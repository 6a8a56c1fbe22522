//! What the Rust contenders share. contenders.py describes their arguments and output.

use std::{error::Error, fs, hint::black_box, time::Instant};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub struct Job {
    pub file: String,
    runs: u32,
    seconds: f64,
    check: bool,
    pub options: Vec<String>,
}

impl Job {
    /// Gives `run` the reader, the task and the rest of the command line.
    pub fn main(run: impl FnOnce(&str, &str, &Job) -> Result<()>) {
        let arguments: Vec<String> = std::env::args().collect();
        let parse_and_run = || {
            let [_, reader, task, file, runs, seconds, check, options @ ..] = &arguments[..] else {
                return Err("./dev bench runs this program".into());
            };
            let (runs, seconds, check) = (runs.parse()?, seconds.parse()?, check == "check");
            run(reader, task, &Job { file: file.clone(), runs, seconds, check, options: options.to_vec() })
        };
        if let Err(error) = parse_and_run() {
            eprintln!("{error}");
            std::process::exit(1);
        }
    }

    /// Times `work`, and returns what its last run made.
    pub fn time<T>(&self, mut work: impl FnMut() -> Result<T>) -> Result<T> {
        let (mut runs, mut spent) = (0, 0.0);
        loop {
            let start = Instant::now();
            let made = work()?;
            let seconds = start.elapsed().as_secs_f64();
            println!("seconds {seconds}");
            (runs, spent) = (runs + 1, spent + seconds);
            if runs >= self.runs || spent >= self.seconds {
                let status = fs::read_to_string("/proc/self/status")?;
                status.lines().filter(|line| line.starts_with("VmHWM")).for_each(|line| println!("{line}"));
                return Ok(made);
            }
        }
    }

    /// Each run does `work` as many times as the first option says.
    pub fn time_repeated<T>(&self, work: impl Fn() -> Result<T>) -> Result<T> {
        let count: u32 = self.options[0].parse()?;
        self.time(|| {
            for _ in 1..count {
                black_box(work()?);
            }
            work()
        })
    }

    pub fn report(&self, digest: impl FnOnce() -> u64) {
        if self.check {
            println!("digest {}", digest());
        }
    }
}

pub fn crc(bytes: impl AsRef<[u8]>) -> u64 {
    crc32fast::hash(bytes.as_ref()).into()
}
