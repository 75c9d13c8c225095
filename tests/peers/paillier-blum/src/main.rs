//! Reads the two primes of a modulus in decimal. Prints the milliseconds of several proofs on one
//! line, and of several verifications on the next.

use fast_paillier::backend::Integer;
use paillier_zk::paillier_blum_modulus::{non_interactive, Data, PrivateData};
use rand_core::OsRng;
use sha2::Sha256;
use std::time::Instant;

/// As many rounds as our Blum proof has, for the same error of 2^-128.
const ROUNDS: usize = 128;
const RUNS: u32 = 8;

fn print_millis(mut work: impl FnMut()) {
    let times: Vec<String> = (0..RUNS)
        .map(|_| {
            let start = Instant::now();
            work();
            (start.elapsed().as_secs_f64() * 1000.0).to_string()
        })
        .collect();
    println!("{}", times.join(" "));
}

fn main() {
    let primes: Vec<Integer> = std::io::stdin()
        .lines()
        .map(|line| Integer::from_str_radix(&line.expect("a line"), 10).expect("a number"))
        .collect();
    let (p, q) = (&primes[0], &primes[1]);
    let n = p * q;
    let data = Data { n: &n };
    let prove = || {
        non_interactive::prove::<ROUNDS, Sha256>(
            &"benchmark",
            data,
            PrivateData { p, q },
            &mut OsRng,
        )
        .expect("a proof")
    };
    let proof = prove();
    print_millis(|| drop(prove()));
    print_millis(|| {
        non_interactive::verify::<ROUNDS, Sha256>(&"benchmark", data, &proof, &mut OsRng)
            .expect("a valid proof")
    });
}
