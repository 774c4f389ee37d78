"""The search for a counter-example: a test that one version of the code fails and another passes.

It is differential fuzzing. The version that is trusted is the oracle, and the other is the suspect.

1. `seeds`: run the tests, and make each assertion a template with holes for its inputs.
   For a mutant, `hosted_seeds` adds the tests' own statements, with their fixtures, and `guesses`
   adds calls that no test makes.
2. `corpus`: learn what the inputs in each hole are like.
3. `generate`: vary those inputs. A template with inputs is a candidate.
4. `candidates`: run each on the oracle. Its result makes a claim, which is run on the suspect.
5. `engine`: repeat 3 and 4. Shrink a false claim, and confirm it by real runs of its test file.
   `writing` makes the claims and the files.

`learners` and `mutants` are the two ways in, each with its own oracle and strategy. `suggestions`
shares tests among many mutants. `source` reads Python for the others, and `purity` is the second
half of a review. All of it is pure: `run` is the one effect, and it is handed in. Random choices
have a fixed seed, so a search repeats exactly.
"""
