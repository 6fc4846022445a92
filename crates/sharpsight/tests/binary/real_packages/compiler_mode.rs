//! `compiler` mode on projects whose markup is compiled by packages and packs.

use crate::compiler_mode::compiled;
use crate::harness::{Checkout, project_with_packages, reference, solution};

#[test]
fn wpf_markup_is_checked_against_its_own_project_and_those_below() {
    let Some(checkout) = Checkout::with_packages() else { return };
    let project = |body: &str| {
        let wpf = "<PropertyGroup><UseWPF>true</UseWPF><EnableWindowsTargeting>true</EnableWindowsTargeting></PropertyGroup>";
        project_with_packages(&[], &format!("{wpf}{body}")).replace("net10.0", "net10.0-windows")
    };
    let window = |more: &str| {
        format!(
            r#"<Window x:Class="Desk.Shell" xmlns="http://schemas.microsoft.com/winfx/2006/xaml/presentation"
                xmlns:x="http://schemas.microsoft.com/winfx/2006/xaml"
                xmlns:own="clr-namespace:Desk" xmlns:kit="clr-namespace:Kit;assembly=Kit">
              <Grid><own:Badge x:Name="Mark" /><kit:Dial x:Name="Speed" />{more}</Grid>
            </Window>"#
        )
    };
    checkout.write("All.slnx", solution(&["Desk", "Kit"]));
    checkout.write("Kit/Kit.csproj", project(""));
    checkout.write(
        "Kit/Dial.cs",
        "namespace Kit; public class Dial : System.Windows.Controls.Control;",
    );
    checkout.write("Desk/Desk.csproj", project(&reference("Kit")));
    checkout.write("Desk/Shell.xaml", window(""));
    checkout.write(
        "Desk/Shell.xaml.cs",
        "namespace Desk;
        public class Badge : System.Windows.Controls.Control;
        public partial class Shell { public Shell() { InitializeComponent(); Mark.Focus(); Speed.Focus(); } }",
    );
    checkout.dotnet(&["restore"]);
    let mut client = checkout.serve(&[]);
    assert_eq!(compiled(&checkout, &mut client), [""; 0]);
    checkout.write("Desk/Shell.xaml", window("<own:Absent />"));
    assert_eq!(compiled(&checkout, &mut client), ["error MC3074 Desk/Shell.xaml:4"]);
}

#[test]
fn a_warning_of_the_restore_is_listed_as_in_a_build() {
    let Some(checkout) = Checkout::with_packages() else { return };
    // No such version was ever published, so the restore takes a later one and says so.
    let package = r#"<ItemGroup><PackageReference Include="Newtonsoft.Json" Version="13.0.0.1" /></ItemGroup>"#;
    checkout.write("All.slnx", solution(&["App"]));
    checkout.write("App/App.csproj", project_with_packages(&[], package));
    checkout.write("App/A.cs", "class A;");
    checkout.dotnet(&["restore"]);
    assert_eq!(
        compiled(&checkout, &mut checkout.serve(&[])),
        ["warning NU1603 App/App.csproj:null"]
    );
}
