use proptest::prelude::*;

use super::*;

const FILE: &str = "\"\"\"Shapes.\"\"\"\nimport os\n\nclass Box:\n    sides = 4\n\n    @cached\n    def area(self):\n        \"\"\"In\n        metres.\"\"\"\n        \
    a = self.w\n        a += 1\n        return a\n\ndef half(n):\n    return n / 2\n";

#[test]
fn a_function_takes_its_namesakes_place_and_keeps_what_describes_it() {
    let expected = FILE.replace("        a += 1\n", "");
    for code in [
        "def area(self):\n    a = self.w\n    return a\n\nprint(Box().area())\nbox = Box()",
        "import os\nclass Box:\n    def area(self):\n        '''Other words.'''\n        a = self.w\n        return a",
    ] {
        assert_eq!(merged(code, FILE).unwrap(), expected);
    }
}

#[test]
fn imports_and_helpers_come_with_it() {
    let code = "import math\n\ndef half(n):\n    return down(n / 2)\n\ndef down(n):\n    return math.floor(n)\n\ndef check():\n    half(2)";
    let expected = FILE.replace("import os", "import math\nimport os").replace(
        "def half(n):\n    return n / 2",
        "def down(n):\n    return math.floor(n)\n\ndef half(n):\n    return down(n / 2)",
    );
    assert_eq!(merged(code, FILE).unwrap(), expected);
}

#[test]
fn braces_and_comments_stay_in_order() {
    let file = "impl A {\n    /// Its words.\n    pub fn f() -> u8 {\n        1\n    }\n}\n";
    assert_eq!(
        merged("fn f() -> u8 {\n    2\n}", file).unwrap(),
        file.replace('1', "2")
    );
}

#[test]
fn what_is_left_out_or_could_mean_two_functions_is_refused() {
    for rest in [
        "# Der Rest bleibt.",
        "...",
        "#rest\n    return a",
        "pass  # as before",
    ] {
        let code = format!("def area(self):\n    a = self.h\n    {rest}");
        assert!(merged(&code, FILE).unwrap_err().contains("every line"));
    }
    let twice =
        "class A:\n    def f(self):\n        pass\nclass B:\n    def f(self):\n        pass\n";
    assert!(merged("def f(self):\n    return 1", twice).is_err());
    assert!(!is_meant_for("def other():\n    pass", FILE));
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn no_code_is_a_panic(code in SOUP, file in SOUP) {
        let _ = merged(&code, &file);
        if let Ok(same) = merged("", &file) {
            prop_assert_eq!(same, file);
        }
    }
}

const SOUP: &str =
    r#"(def f\(\):|class A:|fn g\(\) \{|\}|x = f\(\)|"""|@a|# é|import a|\n|\n|\n    |思){0,16}"#;

#[test]
fn an_examples_variables_and_a_forgotten_decorator_change_nothing() {
    let file = "n = load()\n\n# Why.\n@route('/')\n@guarded\ndef half(n):  # noqa\n    '''Words.'''\n# print(n)\n    return n / 3\n";
    let code = "n = 10\n@route('/')\ndef half(n):  # noqa\n# print(n)\n    return n / 2\n\nn = 8\nresult = half(n)";
    assert_eq!(merged(code, file).unwrap(), file.replace('3', "2"));
}

#[test]
fn what_a_method_needs_goes_above_its_class_and_an_import_stays_whole() {
    let file = "x = f(\n)\nclass A:\n    def f(self):\n        return 1\n";
    let code = "from a import (\n    b,\n)\nclass Bad(Exception):\n    pass\ndef down():\n    raise Bad\ndef f(self):\n    return down()";
    assert_eq!(
        merged(code, file).unwrap(),
        "from a import (\n    b,\n)\n\n\nx = f(\n)\nclass Bad(Exception):\n    pass\n\ndef down():\n    raise Bad\n\n\
         class A:\n    def f(self):\n        return down()\n"
    );
}

#[test]
fn a_constant_that_is_given_alone_is_meant() {
    assert_eq!(merged("A = 2", "A = 1\nB = 1\n").unwrap(), "A = 2\nB = 1\n");
}
