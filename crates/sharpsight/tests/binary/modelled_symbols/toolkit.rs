//! The model of the MVVM toolkit.

use expect_test::expect;

use super::{modelled, survives_typing, with_code};
use crate::snapshot::check;

const TOOLKIT: &[(&str, &str)] = &[("CommunityToolkit.Mvvm", "8.4.2")];

const CART: &str = r#"
namespace Shop.@event;
partial record struct Outer<T> {
    partial class Cart : ObservableObject {
        [ObservableProperty, NotifyCanExecuteChangedFor(nameof(SaveCommand))]
        (T @in, Missing? Out)[] m_lines;
        [ObservableProperty] internal partial int Size { get; private set; }
        [RelayCommand(CanExecute = "CanSave", IncludeCancelCommand = true)]
        System.Threading.Tasks.Task OnSaveAsync(T item, System.Threading.CancellationToken token) => null;
        bool CanSave(T item) => true;
        [RelayCommand] void OnlineAsync() { }
    }
}"#;

#[test]
fn properties_and_commands_need_no_package() {
    check(
        &modelled(&with_code(TOOLKIT, CART)),
        expect![[r#"
            #nullable enable
            namespace Shop.@event {
                partial record struct Outer<T> {
                    partial class Cart {
                        public (T @in, Missing? Out)[] Lines {
                            get => throw null;
                            set {
                                _ = SaveCommand;
                            }
                        }
                        partial void OnLinesChanging((T @in, Missing? Out)[] value);
                        partial void OnLinesChanging((T @in, Missing? Out)[]? oldValue, (T @in, Missing? Out)[] newValue);
                        partial void OnLinesChanged((T @in, Missing? Out)[] value);
                        partial void OnLinesChanged((T @in, Missing? Out)[]? oldValue, (T @in, Missing? Out)[] newValue);
                        internal partial int Size {
                            get => throw null;
                            private set {
                            }
                        }
                        partial void OnSizeChanging(int value);
                        partial void OnSizeChanging(int oldValue, int newValue);
                        partial void OnSizeChanged(int value);
                        partial void OnSizeChanged(int oldValue, int newValue);
                    }
                }
            }
            namespace Shop.@event {
                partial record struct Outer<T> {
                    partial class Cart {
                        private CommunityToolkit.Mvvm.Input.AsyncRelayCommand<T>? saveCommand;
                        public CommunityToolkit.Mvvm.Input.IAsyncRelayCommand<T> SaveCommand {
                            get {
                                _ = CanSave(default(T));
                                throw null;
                            }
                        }
                        private System.Windows.Input.ICommand? saveCancelCommand;
                        public System.Windows.Input.ICommand SaveCancelCommand => throw null;
                        private CommunityToolkit.Mvvm.Input.RelayCommand? onlineAsyncCommand;
                        public CommunityToolkit.Mvvm.Input.IRelayCommand OnlineAsyncCommand {
                            get {
                                throw null;
                            }
                        }
                    }
                }
            }
        "#]],
    );
}

#[test]
fn half_typed_view_models_give_sound_text() {
    survives_typing(TOOLKIT, CART);
}

#[test]
fn an_early_release_has_fewer_hooks_and_no_partial_properties() {
    let code = "partial class Cart : ObservableObject {
        [ObservableProperty] int count;
        [ObservableProperty] public partial int Size { get; set; }
    }";
    check(
        &modelled(&with_code(&[("CommunityToolkit.Mvvm", "8.1.0")], code)),
        expect![[r#"
            #nullable enable
            partial class Cart {
                public int Count {
                    get => throw null;
                    set {
                    }
                }
                partial void OnCountChanging(int value);
                partial void OnCountChanged(int value);
            }
        "#]],
    );
}

#[test]
fn an_attribute_is_found_by_a_global_alias() {
    let checkout = with_code(TOOLKIT, "partial class Cart { [Action] void Pay() { } }");
    let alias = "global using ActionAttribute = CommunityToolkit.Mvvm.Input.RelayCommandAttribute;";
    checkout.write("Usings.cs", alias);
    check(
        &modelled(&checkout),
        expect![[r#"
        #nullable enable
        partial class Cart {
            private CommunityToolkit.Mvvm.Input.RelayCommand? payCommand;
            public CommunityToolkit.Mvvm.Input.IRelayCommand PayCommand {
                get {
                    throw null;
                }
            }
        }
    "#]],
    );
}

#[test]
fn a_class_that_only_lacks_a_base_gets_the_events() {
    let code = "using System.ComponentModel;
        [INotifyPropertyChanged(IncludeAdditionalHelperMethods = false)] sealed partial class Lamp;";
    check(
        &modelled(&with_code(TOOLKIT, code)),
        expect![[r#"
        #nullable enable
        partial class Lamp : System.ComponentModel.INotifyPropertyChanged {
            public event System.ComponentModel.PropertyChangedEventHandler? PropertyChanged;
            private void OnPropertyChanged(System.ComponentModel.PropertyChangedEventArgs e) { }
            private void OnPropertyChanged([System.Runtime.CompilerServices.CallerMemberName] string? propertyName = null) { }
        }
    "#]],
    );
}

#[test]
fn what_the_toolkit_would_pass_over_gets_nothing() {
    let own = "class ObservablePropertyAttribute : System.Attribute;
        partial class Cart { [ObservableProperty] int count; }";
    let refused = "
        class Whole { [ObservableProperty] int size; partial class Inner { [RelayCommand] void Go() { } } }
        file partial class Local { [RelayCommand] void Go() { } }
        partial class Cart {
            [ObservableProperty] int Same, _, _1;
            [Other.ObservableProperty] int foreign;
            [RelayCommand] int Returns() => 0;
            [RelayCommand] void Two(int a, int b) { }
            [RelayCommand] void On2() { }
        }";
    for code in [own, refused] {
        assert_eq!(modelled(&with_code(TOOLKIT, code)), "");
    }
}
