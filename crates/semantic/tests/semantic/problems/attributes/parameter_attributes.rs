//! The attributes that tell a method about its caller.

use super::check;

#[test]
fn the_parameter_is_optional_and_of_a_fitting_type() {
    check(
        r#"
using System.Runtime.CompilerServices;
class Log {
    void A([CallerMemberName] string name, [CallerLineNumber] int line) { }
//          ^ CS4022 a parameter for the caller's name needs a default value
//                                          ^ CS4020 a parameter for the caller's line needs a default value
    void B([CallerFilePath] string path, [CallerArgumentExpression("path")] string text) { }
//          ^ CS4021 a parameter for the caller's path needs a default value
//                                        ^ CS8964 a parameter for the text of an argument needs a default value
    void C([CallerMemberName] int name = 0, [CallerLineNumber] string line = "") { }
//          ^ CS4019 the caller's name is a string, which does not convert to int
//                                           ^ CS4017 the caller's line is an int, which does not convert to string
    void D([CallerFilePath] int path = 0, [CallerArgumentExpression("path")] int text = 0) { }
//          ^ CS4018 the caller's path is a string, which does not convert to int
//                                         ^ CS8959 the text of an argument is a string, which does not convert to int
    void E([CallerArgumentExpression("value")] string text = "") { }
//          ^ warning CS8963 there is no parameter value whose argument could be quoted
    void F([CallerArgumentExpression("text")] string text = "") { }
//          ^ warning CS8965 text cannot be given the text of its own argument
    void G([System.ParamArray] int[] values) { }
//          ^ CS0674 only the compiler applies this attribute; write `params`
    void H([CallerLineNumber] long? line = 0, [CallerArgumentExpression(nameof(line))] object text = null) { }
}"#,
    );
}
