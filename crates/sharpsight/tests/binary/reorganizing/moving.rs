//! `move_symbol`, and the project files that list their sources.

use expect_test::expect;
use serde_json::json;

use super::{check_calls, checkout};
use crate::harness::{project, project_with_packages, reference, solution};
use crate::snapshot::check;

#[test]
fn a_type_takes_its_users_to_another_namespace() {
    let checkout = checkout(
        r#"
--- Carts/Cart.cs
using Shop.Sales;

namespace Shop.Carts;

/// <summary>Holds <see cref="Line"/>s.</summary>
public class Cart
{
    public Line First = new Line();
    public Rules.Limit Limit;
    public Offer Offer;
    public class Note { }
}
--- Carts/Line.cs
namespace Shop.Carts
{
    public class Line { Cart owner; }
    namespace Rules { public class Limit { } }
}
--- Sales/Offer.cs
namespace Shop.Sales;

public class Offer { }
--- Sales/Till.cs
using Shop.Carts;

namespace Shop.Sales;

class Till { Cart cart = new Cart(); }
--- Use.cs
using System;
using Shop.Carts;
using Basket = Shop.Carts.Cart;
using static Shop.Carts.Cart;

[assembly: System.Diagnostics.CodeAnalysis.SuppressMessage("a", "b", Target = "~T:Shop.Carts.Cart")]

/// <see cref="Shop.Carts.Cart.First"/>
class Use
{
    // A full stop before a name is no qualifier.
    Cart a;
    global::Shop.Carts.Cart b = new Shop.Carts.Cart();
    Basket c;
    Note d;
    Type e;
}
--- Clash.cs
using Other;
using Shop.Sales;

class Clash { Cart theirs; Offer offer; }
namespace Other { class Cart { } }"#,
    );
    check_calls(
        "namespace",
        &checkout,
        "move_symbol",
        &[
            json!({"symbol": "Shop.Carts.Cart", "namespace": "Shop.Sales"}),
            json!({"symbol": "Sales.Offer", "namespace": "Shop.Offers", "toFile": "Offers/"}),
            json!({"symbol": "Sales.Offer", "namespace": "1st"}),
            json!({"symbol": "Sales.Offer"}),
            json!({"symbol": "Cart.First", "toType": "Offer"}),
            json!({"symbol": "Shop.Carts.Cart", "namespace": "Other"}),
            json!({"symbol": "Cart.Note", "namespace": "Shop.Notes", "applyEdits": true}),
        ],
    );
}

#[test]
fn an_emptied_namespace_takes_its_usings_along() {
    let checkout = checkout(
        r#"
--- Shop.csproj
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>

  <ItemGroup>
    <Using Include="Shop.Marks" />
  </ItemGroup>

</Project>
--- Globals.cs
global using Shop.Text;
global using System;
--- Words.cs
namespace Shop.Text;

public static class Words
{
    public static string Shout(this string text) => text + "!";
}
--- Audited.cs
namespace Shop.Marks;

public class AuditedAttribute : Attribute { }
--- Idle.cs
using Shop.Marks;

class Idle { }
--- Use.cs
[Audited]
class Use
{
    [Shop.Marks.Audited]
    string Run() => "a".Shout();
    object Find() => Type.GetType("Shop.Text.Words");
}"#,
    );
    check_calls(
        "emptied",
        &checkout,
        "move_symbol",
        &[
            json!({"symbol": "Words", "namespace": "Shop.Speech"}),
            json!({"symbol": "AuditedAttribute", "namespace": "Shop.Audit"}),
        ],
    );
}

#[test]
fn moved_code_brings_its_usings_and_directives() {
    let checkout = checkout(
        r#"
--- Both.cs
// Copyright Shop.

#nullable enable
using System;
using System.Linq;
using System.Text;
#if NET
using System.Collections.Frozen;
#endif
using Map = System.Collections.Generic.Dictionary<int, int>;
using static System.Math;

namespace Shop
{
    class Stays { StringBuilder? text; }

#if NET
    // Counts things.
    /// <summary>Moves.</summary>
    [Obsolete]
    class Goes
    {
        int Sum(Map map) => Abs(map.Keys.Sum()) + map.ToFrozenDictionary().Count;
        string Raw = @"a
  b";
    }
#endif

    class Last { }
}
--- Other.cs
using System.IO;

namespace Shop.Files;

class Other { Stream stream; }"#,
    );
    check_calls(
        "usings",
        &checkout,
        "move_symbol",
        &[
            json!({"symbol": "Goes", "toFile": "Goes.cs"}),
            json!({"symbol": "Goes", "toFile": "Other.cs"}),
            json!({"symbol": "Other", "toFile": "Both.cs"}),
            json!({"symbol": "Other", "toFile": "Both.cs", "namespace": "Shop.Files"}),
            json!({"symbol": "Last", "toFile": "Other.cs", "namespace": "Shop.More"}),
        ],
    );
}

#[test]
fn the_usings_of_missing_packages_go_with_unbound_names() {
    let checkout = checkout(
        "
--- Both.cs
using Acme.Logging;
using Shop.Parts;

namespace Shop;

class Loud { ILog log; }

class Quiet { Part part; }

static class Routes
{
    static void Map(IApp app) => app.Get(1, Find);

    static int Find(IRequest request) => Count(request.Items);

    static int Count(int[] items) => 1;

    static int Count(string items) => 2;
}
--- Part.cs
namespace Shop.Parts;

class Part { }",
    );
    checkout.write("Shop.csproj", project_with_packages(&[("Acme.Logging", "1.0.0")], ""));
    let moves = [
        json!({"symbol": "Loud", "toFile": "Loud.cs"}),
        json!({"symbol": "Quiet", "toFile": "Quiet.cs"}),
        json!({"symbol": "Routes.Find", "toType": "Parts.Part"}),
    ];
    check_calls("missing", &checkout, "move_symbol", &moves);
    check(
        &checkout.call("fix_code", json!({"file": "Both.cs"})),
        expect![[r#"
            fix the code: nothing to change
            0 conflicts
            some usings may be kept for names that are not bound"#]],
    );
}

#[test]
fn a_type_moves_between_projects_that_see_each_other() {
    let checkout = checkout(
        "
--- App/App.csproj

--- App/Money.cs
namespace App;

public class Money { public List<int> Coins = []; }
--- App/Secret.cs
namespace App;

class Secret { }
--- App/Till.cs
namespace App;

public class Till { Money money; Secret secret; Lib.Tax tax; }
--- Lib/Tax.cs
namespace Lib;

public class Tax { }
public class Rate { Tax tax; }",
    );
    let implicit = "<PropertyGroup><ImplicitUsings>enable</ImplicitUsings></PropertyGroup>";
    checkout.write("App/App.csproj", project(&format!("{implicit}{}", reference("Lib"))));
    checkout.write("Lib/Lib.csproj", project(""));
    checkout.write("All.slnx", solution(&["App", "Lib"]));
    check_calls(
        "projects",
        &checkout,
        "move_symbol",
        &[
            json!({"symbol": "Secret", "toFile": "Lib/"}),
            json!({"symbol": "Till", "toFile": "Lib/"}),
            json!({"symbol": "Tax", "toFile": "App/"}),
            json!({"symbol": "Money", "toFile": "Elsewhere/Money.cs"}),
            json!({"symbol": "Money", "toFile": "Lib/", "namespace": "Lib", "applyEdits": true}),
        ],
    );
}

#[test]
fn markup_follows_a_type() {
    let checkout = checkout(
        r#"
--- Shop.csproj
<Project Sdk="Microsoft.NET.Sdk.Web"><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup></Project>
--- Item.cs
namespace Shop.Models;

public class Item { public string Name = ""; }
--- Badge.cs
namespace Shop.Parts;

public class Badge : Microsoft.AspNetCore.Components.ComponentBase { }
--- _Imports.razor
@using Shop.Models
@using Shop.Parts
--- List.razor
@page "/list"

<Badge />
<p>@item.Name @(new Shop.Models.Item().Name)</p>

@code {
    Item item = new();

    // Nothing calls this.
    void Idle() { }

    int count;
}
--- Spare.razor
<p>@(new Item().Name) <List /></p>
--- Spare.razor.css
p { color: red }"#,
    );
    check_calls(
        "razor",
        &checkout,
        "move_symbol",
        &[
            json!({"symbol": "Item", "namespace": "Shop.Stock"}),
            json!({"symbol": "Badge", "namespace": "Shop.Marks"}),
            json!({"symbol": "Spare", "namespace": "Marks"}),
            json!({"symbol": "Shop.List", "namespace": "Shop.Pages"}),
        ],
    );
    check_calls(
        "razor_deletion",
        &checkout,
        "delete_symbol",
        &[json!({"symbols": ["List.Idle", "Spare"]}), json!({"symbol": "Badge"})],
    );

    let checkout = self::checkout(
        r#"
--- Shop.csproj
<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0-windows</TargetFramework><UseWPF>true</UseWPF></PropertyGroup></Project>
--- Dial.cs
namespace Shop.Parts;

public class Dial { }
--- Knob.cs
namespace Shop.Parts;

public class Knob { }
--- Both.xaml
<ResourceDictionary xmlns="http://schemas.microsoft.com/winfx/2006/xaml/presentation"
                    xmlns:parts="clr-namespace:Shop.Parts">
  <parts:Dial></parts:Dial>
  <parts:Knob />
</ResourceDictionary>
--- One.xaml
<ResourceDictionary xmlns="http://schemas.microsoft.com/winfx/2006/xaml/presentation"
                    xmlns:parts="clr-namespace:Shop.Parts">
  <parts:Dial />
</ResourceDictionary>
--- Panel.xaml
<UserControl x:Class="Shop.Views.Panel"
             xmlns="http://schemas.microsoft.com/winfx/2006/xaml/presentation"
             xmlns:x="http://schemas.microsoft.com/winfx/2006/xaml" />
--- Panel.xaml.cs
namespace Shop.Views;

public partial class Panel { public Panel() => InitializeComponent(); }"#,
    );
    check_calls(
        "xaml",
        &checkout,
        "move_symbol",
        &[
            json!({"symbol": "Dial", "namespace": "Shop.Gauges"}),
            json!({"symbol": "Views.Panel", "namespace": "Shop.Panels"}),
        ],
    );
}

#[test]
fn a_static_member_moves_to_another_type() {
    let checkout = checkout(
        r#"
--- Prices.cs
using System.Text;

namespace Shop;

public static class Prices
{
    private const int Scale = 100;
    static readonly int[] Steps = [1, 2];
    static readonly int Top = Steps[1];
    static int next;
    static readonly int First = ++next;
    static readonly int Second = ++next;

    /// <summary>Spells a price.</summary>
    public static string Spell(int cents) => new StringBuilder().Append(cents / Scale).Append(Tools.Texts.Unit).ToString();

    public static int Twice(this int cents) => cents * 2;

    public static string Both() => Spell(Top);
}
--- Texts.cs
namespace Tools;

public static class Texts
{
    public const string Unit = "EUR";

    public static string Free() => Shop.Prices.Spell(0);
}

public static class Empty { }
--- Use.cs
using Shop;
using static Shop.Prices;

class Use
{
    string Run() => Spell(1) + Prices.Spell(2.Twice());
}"#,
    );
    check_calls(
        "members",
        &checkout,
        "move_symbol",
        &[
            json!({"symbol": "Prices.Spell", "toType": "Texts"}),
            json!({"symbol": "Prices.Twice", "toType": "Tools.Empty"}),
            json!({"symbol": "Prices.Steps", "toType": "Texts"}),
            json!({"symbol": "Prices.Top", "toType": "Texts"}),
            json!({"symbol": "Prices.Second", "toType": "Texts"}),
        ],
    );
}

#[test]
fn a_project_that_lists_its_files_follows() {
    let checkout = checkout(
        r#"
--- Old/Old.csproj
<Project ToolsVersion="15.0" xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
  <PropertyGroup><TargetFrameworkVersion>v4.7.2</TargetFrameworkVersion></PropertyGroup>
  <ItemGroup>
    <Compile Include="Both.cs" />
    <Compile Include="Forms\Main.cs" />
    <Compile Include="Forms\Main.Designer.cs">
      <DependentUpon>Main.cs</DependentUpon>
    </Compile>
    <Compile Include="Spare.cs" />
  </ItemGroup>
  <Import Project="..\Shared\Shared.projitems" Label="Shared" />
</Project>
--- Shared/Shared.projitems
<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
  <ItemGroup>
    <Compile Include="$(MSBuildThisFileDirectory)Common.cs" />
  </ItemGroup>
</Project>
--- Shared/Common.cs
class Common { }

class Extra { }
--- Old/Both.cs
class One { }

class Two { One one; }
--- Old/Forms/Main.cs
partial class Main { }
--- Old/Forms/Main.Designer.cs
partial class Main { }
--- Old/Spare.cs
class Spare { }"#,
    );
    check_calls(
        "listings",
        &checkout,
        "move_symbol",
        &[
            json!({"symbol": "Two", "toFile": "Old/Parts/Two.cs"}),
            json!({"symbol": "Main", "toFile": "Old/Views/"}),
            json!({"symbol": "Extra", "toFile": "Shared/Extra.cs"}),
            json!({"symbol": "Spare", "toFile": "Shared/"}),
        ],
    );
    check(
        &checkout.call("delete_symbol", json!({"symbol": "Spare", "applyEdits": true})),
        expect![[r#"
            delete Spare: 2 files written
            0 new errors, 0 mended, 1 remains
            0 conflicts, 2 hunks
            +++ Old/Old.csproj
            @@ -8,3 +8,2 @@
                 </Compile>
            -    <Compile Include="Spare.cs" />
               </ItemGroup>
            --- Old/Spare.cs (deleted)"#]],
    );
    checkout.call(
        "rename_symbol",
        json!({"symbol": "Main", "newName": "Start", "renameFile": true, "applyEdits": true}),
    );
    check(
        &checkout.read("Old/Old.csproj"),
        expect![[r#"
        <Project ToolsVersion="15.0" xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
          <PropertyGroup><TargetFrameworkVersion>v4.7.2</TargetFrameworkVersion></PropertyGroup>
          <ItemGroup>
            <Compile Include="Both.cs" />
            <Compile Include="Forms\Start.cs" />
            <Compile Include="Forms\Start.Designer.cs">
              <DependentUpon>Start.cs</DependentUpon>
            </Compile>
          </ItemGroup>
          <Import Project="..\Shared\Shared.projitems" Label="Shared" />
        </Project>
    "#]],
    );
}

#[test]
fn a_member_that_comes_into_sight_captures_no_name_elsewhere() {
    let checkout = checkout(
        r#"
--- A.cs
class A
{
    public static string Log(long x) => "long";
    private static string Log(int x) => "int";
    public static string Go() => Log(1);
    public static void Add(int x) { }
}

class B : System.Collections.Generic.List<int>
{
}
--- U.cs
class U { string M() => A.Log(1); }"#,
    );
    let moved = |symbol| checkout.call("move_symbol", json!({"symbol": symbol, "toType": "B"}));
    check(
        &moved("A.Go"),
        expect![[r#"
        refused: nothing can be written
        1 conflict
        private becomes internal: A.Log
        conflicts
          U.cs
            1:27 this means A.Log(long), and would mean A.Log(int)"#]],
    );
    check(
        &moved("A.Add"),
        expect![[r#"
        refused: nothing can be written
        1 conflict
        conflicts
          A.cs
            10:24 CS0108 Add hides the one in List<T>; add `new` if that is meant"#]],
    );
}
