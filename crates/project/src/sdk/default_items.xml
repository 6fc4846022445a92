<!-- The items that an SDK-style project starts with. Their conditions see the project's final properties. -->
<Project>
  <ItemGroup Condition="'$(EnableDefaultItems)' == 'true'">
    <Compile Condition="'$(EnableDefaultCompileItems)' == 'true'" Include="**/*.cs"
             Exclude="$(DefaultItemExcludes);$(DefaultExcludesInProjectFolder)" />
    <Compile Condition="'$(UsingMicrosoftNETSdkRazor)' == 'true'" Remove="wwwroot/**" />
    <None Condition="'$(EnableDefaultNoneItems)' == 'true'" Include="**"
          Exclude="$(DefaultItemExcludes);$(DefaultExcludesInProjectFolder);**/*.cs;**/*.resx" />
    <EmbeddedResource Condition="'$(EnableDefaultEmbeddedResourceItems)' == 'true'" Include="**/*.resx"
                      Exclude="$(DefaultItemExcludes);$(DefaultExcludesInProjectFolder)" />
    <Content Condition="'$(UsingMicrosoftNETSdkRazor)' == 'true' and '$(EnableDefaultContentItems)' == 'true'"
             Include="**/*.razor;**/*.cshtml"
             Exclude="$(DefaultItemExcludes);$(DefaultExcludesInProjectFolder);wwwroot/**" />
    <Page Condition="('$(UseWPF)' == 'true' or '$(UseWinUI)' == 'true') and '$(EnableDefaultPageItems)' != 'false'"
          Include="**/*.xaml" Exclude="$(DefaultItemExcludes);$(DefaultExcludesInProjectFolder)" />
    <MauiXaml Condition="'$(UseMaui)' == 'true'" Include="**/*.xaml"
              Exclude="$(DefaultItemExcludes);$(DefaultExcludesInProjectFolder)" />
    <Protobuf Condition="'$(EnableDefaultProtobufItems)' == 'true'" Include="**/*.proto" />
    <AvaloniaXaml Include="**/*.axaml" Exclude="$(DefaultItemExcludes);$(DefaultExcludesInProjectFolder)" />
  </ItemGroup>

  <ItemGroup Condition="'$(ImplicitUsings)' == 'enable' or '$(ImplicitUsings)' == 'true'">
    <Using Include="System;System.Collections.Generic;System.Linq;System.Threading;System.Threading.Tasks" />
    <Using Condition="'$(UseWPF)' != 'true'" Include="System.IO" />
    <Using Condition="'$(UseWPF)' != 'true' and '$(TargetFrameworkIdentifier)' != '.NETFramework'"
           Include="System.Net.Http" />
    <Using Condition="'$(UseWindowsForms)' == 'true'" Include="System.Drawing;System.Windows.Forms" />
    <Using Condition="'$(UsingMicrosoftNETSdkWeb)' == 'true'"
           Include="System.Net.Http.Json;Microsoft.AspNetCore.Builder;Microsoft.AspNetCore.Hosting;
                    Microsoft.AspNetCore.Http;Microsoft.AspNetCore.Routing" />
    <Using Condition="'$(UsingMicrosoftNETSdkWeb)$(UsingMicrosoftNETSdkWorker)$(UsingMicrosoftNETSdkBlazorWebAssembly)' != ''"
           Include="Microsoft.Extensions.Configuration;Microsoft.Extensions.DependencyInjection;
                    Microsoft.Extensions.Logging" />
    <Using Condition="'$(UsingMicrosoftNETSdkWeb)$(UsingMicrosoftNETSdkWorker)' != ''"
           Include="Microsoft.Extensions.Hosting" />
    <Using Condition="'$(UseMaui)' == 'true'"
           Include="Microsoft.Extensions.DependencyInjection;Microsoft.Maui;Microsoft.Maui.Accessibility;
                    Microsoft.Maui.ApplicationModel;Microsoft.Maui.ApplicationModel.Communication;
                    Microsoft.Maui.ApplicationModel.DataTransfer;Microsoft.Maui.Authentication;
                    Microsoft.Maui.Controls;Microsoft.Maui.Controls.Hosting;Microsoft.Maui.Controls.Xaml;
                    Microsoft.Maui.Devices;Microsoft.Maui.Devices.Sensors;Microsoft.Maui.Dispatching;
                    Microsoft.Maui.Graphics;Microsoft.Maui.Hosting;Microsoft.Maui.Media;
                    Microsoft.Maui.Networking;Microsoft.Maui.Storage" />
  </ItemGroup>

  <ItemGroup Condition="'$(TargetFrameworkIdentifier)' == '.NETCoreApp'">
    <FrameworkReference Condition="'$(UsingMicrosoftNETSdkWeb)' == 'true'" Include="Microsoft.AspNetCore.App" />
    <FrameworkReference Condition="'$(UseWPF)' == 'true'" Include="Microsoft.WindowsDesktop.App.WPF" />
    <FrameworkReference Condition="'$(UseWindowsForms)' == 'true'" Include="Microsoft.WindowsDesktop.App.WindowsForms" />
  </ItemGroup>

  <ItemGroup Condition="'$(TargetFrameworkIdentifier)' == '.NETFramework' and '$(DisableImplicitFrameworkReferences)' != 'true'">
    <Reference IsImplicitlyDefined="true"
               Include="System;System.Data;System.Drawing;System.IO.Compression.FileSystem;System.Numerics;
                        System.Runtime.Serialization;System.Xml;System.Xml.Linq" />
    <Reference Condition="'$(UseWPF)' == 'true'"
               Include="PresentationCore;PresentationFramework;System.Xaml;UIAutomationProvider;UIAutomationTypes;WindowsBase" />
    <Reference Condition="'$(UseWindowsForms)' == 'true'" Include="System.Windows.Forms" />
  </ItemGroup>
</Project>
