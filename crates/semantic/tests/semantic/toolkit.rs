//! What the MVVM toolkit's generators declare.

use crate::fixture::check;

#[test]
fn fields_and_methods_get_their_properties() {
    check(
        "
using System.Threading.Tasks;
partial class Cart {
    [ObservableProperty] string _owner, m_note;
    [ObservableProperty] int count;
    [RelayCommand(IncludeCancelCommand = true)] Task OnSaveAsync() => null;
    [RelayCommand] void OnlineAsync() { }
    object[] All() => [
        Owner.Length,
//      ^ P:Cart.Owner
//            ^ P:System.String.Length
        Note,
//      ^ P:Cart.Note
        Count,
//      ^ P:Cart.Count
        SaveCommand,
//      ^ P:Cart.SaveCommand
        SaveCancelCommand,
//      ^ P:Cart.SaveCancelCommand
        OnlineAsyncCommand];
//      ^ P:Cart.OnlineAsyncCommand
}
class Whole {
    [ObservableProperty] int _size;
    int Get() => Size;
//               ^ ? MissingReference
}",
    );
}
