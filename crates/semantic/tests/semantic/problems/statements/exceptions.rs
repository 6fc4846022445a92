//! `throw` and `catch`.

use super::check;

#[test]
fn only_exceptions_are_thrown_and_each_catch_can_run() {
    check(
        "
using System;
using System.IO;
class Cart {
    void Text() { try { } catch (string) { } }
//                               ^ CS0155 string is no Exception, so it cannot be caught
    void Order() { try { } catch (Exception) { } catch (IOException) { } }
//                                                      ^ CS0160 an earlier `catch` of Exception already takes every IOException; move this one before it
    void Fine(bool c) { try { } catch (IOException) when (c) { } catch (IOException) { } catch { } }
    void Generic<T>() where T : Exception { try { } catch (T) { } catch (Exception) { } }
    void General() { try { } catch (Exception) { } catch { } try { } catch { } catch (IOException) { } }
//                                                 ^ warning CS1058 an earlier `catch` of Exception already takes everything
//                                                                             ^ CS1017 no `catch` can follow one without a type
    void Filters() { try { } catch when (true) { } try { } catch when (false) { } }
//                                       ^ warning CS7095 the filter is always true; remove it
//                                                                     ^ warning CS8360 the filter is always false; remove the `try` and its `catch`
    void Guarded() { try { } catch when (false) { } finally { } }
//                                       ^ warning CS8359 the filter is always false; remove the `catch`
    object Thrown(object o) => Thrown(throw null);
//                                    ^ CS8115 `throw` is an expression only after `=>` or `??`, and as a branch of `?:`
    object Allowed(object o, bool c) => c ? o ?? throw null : o switch { _ when c => o, _ => throw null };
}",
    );
}
