#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| ordain::fuzzing::catalogue(input));
